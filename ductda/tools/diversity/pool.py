"""Chooses rows from a core-set in memory, and scores them."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any, cast

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine, Query, Relation, Table
from ductda.engine.columns import numpy_values
from ductda.errors import InputError
from ductda.geometry.centres import ADVICE, taken
from ductda.geometry.distances import Distances, read_geometry
from ductda.geometry.matrix import load_matrix
from ductda.geometry.space import Metric
from ductda.geometry.vertices import InputSummary
from ductda.io.formats.arrays import arrow_values
from ductda.io.options import InputOptions
from ductda.io.source import Pick, Source, distinct_names, listed
from ductda.kernels.diversity.choice import Choice, choose
from ductda.kernels.diversity.seating import Seating
from ductda.kernels.diversity.sequential import Coreset
from ductda.kernels.job import Ints
from ductda.options import flag
from ductda.runtime.result import Result
from ductda.runtime.run import Run
from ductda.tools.diversity.request import Quotas, Request


@dataclass(frozen=True)
class Pool:
    rows: pa.Table
    """One for each point of the core-set: vertex, id, and what the metric and the request need."""
    coreset: Coreset
    geometry: Metric | Table
    """How `rows` hold a point, or all the distances: v0 < v1, filtration."""
    is_metric: bool
    described: Result
    categories: Collection[str] = ()
    """The input's categories that `--quota` names, and a few others. The core-set may lack them."""
    other_columns: Callable[[pa.Table], dict[str, Any]] = field(default=lambda _: {})
    """The user's columns for some of `rows`."""


def gather(
    centres: pa.Table, delegates: pa.Table | None, included: pa.Table | None
) -> tuple[pa.Table, Ints]:
    """Each point once, the centres first; and where in those rows each one's centre is."""
    groups = [rows for rows in (centres, delegates, included) if rows is not None]
    rows = pa.concat_tables(
        group.select(centres.column_names).cast(centres.schema) for group in groups
    )
    vertices, firsts = np.unique(numpy_values(rows["vertex"]), return_index=True)
    places = np.argsort(np.argsort(firsts))
    centre_places = np.where(np.arange(len(places)) < len(centres), np.arange(len(places)), -1)
    if delegates is not None:
        members, heads = (
            places[np.searchsorted(vertices, numpy_values(delegates[key]))]
            for key in ("vertex", "centre")
        )
        centre_places[members] = heads
    return taken(rows, np.sort(firsts)), centre_places


def joined(
    engine: Engine,
    rows: Relation,
    others: Relation,
    columns: list[str],
    key: str = "vertex",
    other_key: str | None = None,
) -> Query:
    values = {"columns": columns, "key": key, "other_key": other_key}
    return engine.sql("diversity/6_with_columns", rows=rows, others=others, **values)


def whole_row_picks(source: Source) -> dict[str, Pick]:
    """Every column; a text file's numbers also as written, in case some are no numbers."""
    picks = {}
    for at, column in enumerate(source.columns):
        picks[f"cell{at}"] = Pick(column, "value")
        if column.text and column.kind in ("number", "list"):
            picks[f"cell{at}_text"] = Pick(column, "shown")
    return picks


def whole_rows(source: Source, id_column: str | None, cells: pa.Table) -> dict[str, Any]:
    """The columns that `whole_row_picks` gave, by the user's names."""
    names, columns = ["rank", "id"], []
    for at, column in enumerate(source.columns):
        values = cells[f"cell{at}"]
        text = cells[f"cell{at}_text"] if f"cell{at}_text" in cells.column_names else values
        if column.name != id_column or column.name.lower() != "id":
            names.append(column.name)
            columns.append(text if text.null_count < values.null_count else values)
    return dict(zip(distinct_names(names)[2:], columns, strict=True))


def pool_of_matrix(run: Run, request: Request, data: Any, reading: InputOptions) -> Pool:
    """A matrix is its own core-set."""
    for name in ("category", "whole_rows", "stream", "coreset_size", "part_size"):
        if getattr(request.options, name) not in (None, False):
            raise InputError(f"{flag(name)} does not apply to --kind {reading.kind}; leave it out")
    given = cast(Distances, read_geometry(run, data, reading))
    matrix = load_matrix(run, given, request.goal.seed)
    request.check_rows(given.vertices.count, given.vertices.source)
    coreset = Coreset(matrix.cloud, np.arange(len(matrix.cloud)), 0.0)
    return Pool(matrix.rows, coreset, matrix.edges, matrix.is_metric, matrix.described)


def choose_rows(run: Run, request: Request, pool: Pool) -> Choice:
    included = np.zeros(0, np.int64)
    if request.include:
        places = {str(id_): place for place, id_ in enumerate(pool.rows["id"].to_pylist())}
        if missing := [id_ for id_ in request.include if id_ not in places]:
            source = pool.described.section(InputSummary).input
            raise InputError(
                f"no row of {source} has the id {listed(missing)}, or --where "
                "leaves it out; correct --include"
            )
        included = np.array([places[id_] for id_ in request.include])
    seating, names = _seating(pool, request.quotas) if request.quotas else (None, [])
    for id_, place in zip(request.include, included.tolist(), strict=True):
        if seating and not seating.include(place):
            raise InputError(
                f"the quotas leave no room for the included id {id_!r} beside those before it; "
                "give it a category, raise that one's quota, or leave it out of --include"
            )
    choice = run.resources.compute(
        lambda job: choose(job, pool.coreset, request.goal, included, seating),
        ADVICE,
        held=pool.rows.nbytes + pool.coreset.cloud.points.nbytes,
        threads=1,
    )
    if seating and len(choice.points) != request.goal.k:
        full = sorted(name for name, free in zip(names, seating.free, strict=True) if not free)
        raise InputError(
            f"the quotas allow only {len(choice.points):,} rows, not k = {request.goal.k:,}: "
            + (
                f"every other row needs a seat in {listed(full)}, which are full or have quota 0, "
                "or has no category"
                if full
                else "no other row has a category"
            )
            + "; raise --quota (*=N covers the categories not named) or lower k"
        )
    return choice


def _seating(pool: Pool, quotas: Quotas) -> tuple[Seating, list[str]]:
    """An empty seating for the core-set, and the names of its categories."""
    of_rows = [sorted(set(names or ()) - {None}) for names in pool.rows["categories"].to_pylist()]
    codes = {name: code for code, name in enumerate(sorted(set(pool.categories).union(*of_rows)))}
    if unknown := quotas.named.keys() - codes.keys():
        raise InputError(
            f"no row has the category {listed(sorted(unknown))}; correct --quota. "
            f"There are, among others: {listed(list(codes))}"
        )
    seats = np.array([quotas.named.get(name, quotas.rest) for name in codes], np.int64)
    categories = [tuple(codes[name] for name in names) for names in of_rows]
    return Seating(categories, seats, pool.coreset.cloud.originals), list(codes)


def score(run: Run, geometry: Metric | Table, chosen: pa.Table, choice: Choice) -> float:
    engine, places = run.engine, np.array(choice.pairs)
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
