"""The candidates are the rows of a core-set, in memory. This chooses among them and scores."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

import numpy as np
import pyarrow as pa

from ductda.engine.base import Table
from ductda.engine.columns import numpy_values
from ductda.errors import InputError
from ductda.geometry.centres import ADVICE, take_rows
from ductda.geometry.distances import Distances, read_geometry
from ductda.geometry.matrix import load_matrix
from ductda.geometry.space import Metric
from ductda.geometry.vertices import InputSummary
from ductda.io.formats.arrays import arrow_values
from ductda.io.options import InputOptions
from ductda.io.source import listed
from ductda.kernels.diversity.choice import Selection, choose
from ductda.kernels.diversity.quotas import Quotas
from ductda.kernels.diversity.sequential import Coreset
from ductda.kernels.job import Ints
from ductda.options import flag
from ductda.runtime.result import Result
from ductda.runtime.run import Run
from ductda.tools.diversity.problem import FEW_POINTS, DiversityProblem, QuotaLimits
from ductda.tools.ids import as_sql_text


@dataclass(frozen=True)
class Candidates:
    rows: pa.Table
    """One for each point of the core-set: vertex, id, and what the metric and the problem need."""
    coreset: Coreset
    geometry: Metric | Table
    """How `rows` hold a point, or all the distances: v0 < v1, filtration."""
    is_metric: bool
    described: Result
    categories: Collection[str] = ()
    """The input's categories that `--quota` names, and a few others. The core-set may lack them."""
    whole_rows: Callable[[pa.Table], dict[str, Any]] = lambda _: {}
    """Gives the user's columns for some of `rows`."""


Reducer = Callable[[DiversityProblem], Candidates]
"""Makes a core-set of an open input. It may be called again, for a larger one."""


def gather(
    centres: pa.Table, delegates: pa.Table | None, included: pa.Table | None
) -> tuple[pa.Table, Ints]:
    """Each point once, the centres first; and where in those rows each one's centre is."""
    groups = [rows for rows in (centres, delegates, included) if rows is not None]
    schema = centres.schema
    rows = pa.concat_tables(group.select(schema.names).cast(schema) for group in groups)
    vertices, firsts = np.unique(numpy_values(rows["vertex"]), return_index=True)
    places = np.argsort(np.argsort(firsts))
    centre_places = np.where(np.arange(len(places)) < len(centres), np.arange(len(places)), -1)
    if delegates is not None:
        ends = [numpy_values(delegates[column]) for column in ("vertex", "centre")]
        members, heads = places[np.searchsorted(vertices, ends)]
        centre_places[members] = heads
    return take_rows(rows, np.sort(firsts)), centre_places


def matrix_candidates(
    run: Run, problem: DiversityProblem, data: Any, reading: InputOptions
) -> Candidates:
    """A matrix is its own core-set."""
    for name in ("category", "whole_rows", "stream", "coreset_size", "part_size"):
        if getattr(problem.options, name) not in (None, False):
            raise InputError(f"{flag(name)} does not apply to --kind {reading.kind}; leave it out")
    given = cast(Distances, read_geometry(run, data, reading))
    matrix = load_matrix(run, given, problem.goal.seed)
    problem.check_rows(given.vertices.count, given.vertices.source)
    coreset = Coreset(matrix.cloud, np.arange(len(matrix.cloud)), 0.0)
    return Candidates(matrix.rows, coreset, matrix.edges, matrix.is_metric, matrix.described)


def choose_rows(run: Run, problem: DiversityProblem, candidates: Candidates) -> Selection:
    rows, coreset, goal = candidates.rows, candidates.coreset, problem.goal
    ids = rows["id"].to_pylist() if problem.include else []
    places = {as_sql_text(id_): place for place, id_ in enumerate(ids)}
    check_found(problem.include, places, candidates.described)
    quotas, names = _empty_quotas(candidates, problem.quotas) if problem.quotas else (None, [])
    for id_ in problem.include:
        if quotas and not quotas.include(places[id_]):
            raise InputError(
                f"the quotas leave no room for the included id {id_!r} beside those before it; "
                "give it a category, raise that one's quota, or leave it out of --include"
            )
    included = np.array([places[id_] for id_ in problem.include], np.int64)
    work = partial(choose, coreset=coreset, goal=goal, included=included, quotas=quotas)
    held = rows.nbytes + coreset.cloud.points.nbytes
    resources = run.resources if len(rows) > FEW_POINTS else run.resources.detached
    advice = ADVICE if isinstance(candidates.geometry, Metric) else "a smaller -k, or more --memory"
    selection = resources.compute(work, advice, held=held, threads=1)
    if quotas and problem.needs_k and len(selection.points) != goal.k:
        full = [name for name, free in zip(names, quotas.free, strict=True) if not free]
        reason = f", or only full ones such as {listed(full)}" if full else ""
        raise InputError(
            f"the quotas allow only {len(selection.points):,} rows, not k = {goal.k:,}: the other "
            f"rows have no category{reason}; raise --quota (*=N covers the categories not named) "
            "or lower k"
        )
    return selection


def check_found(include: list[str], found: Collection[str], described: Result) -> None:
    if missing := [id_ for id_ in include if id_ not in found]:
        raise InputError(
            f"no row of {described.section(InputSummary).input} has the id {listed(missing)}, or "
            "--where leaves it out; correct --include"
        )


def _empty_quotas(candidates: Candidates, limits: QuotaLimits) -> tuple[Quotas, list[str]]:
    """The quotas before any row is chosen, and the names of their categories."""
    lists = candidates.rows["categories"].to_pylist()
    of_rows = [sorted(set(names or ()) - {None}) for names in lists]
    names = sorted(set(candidates.categories).union(*of_rows))
    codes = {name: code for code, name in enumerate(names)}
    if unknown := limits.named.keys() - codes.keys():
        raise InputError(
            f"no row has the category {listed(sorted(unknown))}; correct --quota. "
            f"There are, among others: {listed(names)}"
        )
    most = np.array([limits.named.get(name, limits.rest) for name in names], np.int64)
    categories = [tuple(codes[name] for name in of_row) for of_row in of_rows]
    return Quotas(categories, most, candidates.coreset.cloud.originals), names


def score(run: Run, geometry: Metric | Table, chosen: pa.Table, selection: Selection) -> float:
    engine, places = run.engine, np.array(selection.pairs)
    ends = np.sort(numpy_values(chosen["vertex"])[places], axis=0)
    given: dict[str, Any]
    pairs = dict(zip(("v0", "v1"), map(arrow_values, ends), strict=True))
    if isinstance(geometry, Table):
        given = {"metric": None, "distances": geometry}
    elif geometry.listed:
        points, given = geometry.matrix(chosen), {"metric": geometry}
        pairs = run.resources.detached.compute(
            lambda job: geometry.sums(job, points, points, places)
        )
    else:
        rows = engine.upload("chosen", chosen.select(["vertex", *geometry.columns]))
        given = {"metric": geometry, "points": rows}
    query = engine.sql("diversity/7_score", pairs=engine.upload("pairs", pa.table(pairs)), **given)
    return engine.row(query)["value"] or 0.0
