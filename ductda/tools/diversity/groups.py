"""Picks rows in each group of a table."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby

import numpy as np
import pyarrow as pa

from ductda.errors import InputError
from ductda.geometry import centres
from ductda.io.source import listed
from ductda.kernels.diversity.sequential import Coreset
from ductda.runtime.run import Run
from ductda.tools.diversity.batch import TableInput
from ductda.tools.diversity.candidates import Candidates, Reducer
from ductda.tools.diversity.lookups import extended
from ductda.tools.diversity.picking import Picked, pick
from ductda.tools.diversity.problem import FEW_POINTS, DiversityProblem, check_included
from ductda.tools.ids import as_sql_text


def pick_in_groups(
    run: Run, problem: DiversityProblem, table: TableInput, named: dict[str, list[str]] | None
) -> Iterator[Picked]:
    """In the order of the groups. A group that cannot give k rows gives all that it can.

    `named` has the included ids of each group. Without it, an id counts in every group that has it.
    """
    included = _included(run, problem, table, named)
    for number, (vertices, reduce) in enumerate(_reducers(run, problem, table)):
        own = included.get(number, [])
        k = len(own) if problem.only_scores else problem.goal.k
        if k != 0:
            goal = replace(problem.goal, k=k and min(k, len(vertices)))
            yield pick(run, problem.changed(goal=goal, include=own, needs_k=False), reduce)[0]


def _included(
    run: Run, problem: DiversityProblem, table: TableInput, named: dict[str, list[str]] | None
) -> dict[int, list[str]]:
    """By the number of each group."""
    if table.included is None:
        return {}
    rows = extended(run.engine, table.included, table.space.vertices.table, ["grp"])
    held, numbers = defaultdict(list), {}
    for row in rows.select(["grp", "group_number", "written"]).to_pylist():
        held[group := as_sql_text(row["grp"])].append(row["written"])
        numbers[group] = row["group_number"]
    ranks = {id_: rank for rank, id_ in enumerate(problem.include)}
    named = named or {group: sorted(ids, key=ranks.__getitem__) for group, ids in held.items()}
    for group, ids in named.items():
        if missing := sorted(set(ids).difference(held[group])):
            raise InputError(
                f"the group {group!r} has no row with the id {listed(missing)}; correct --include"
            )
        check_included(f"--include for the group {group!r}", ids, problem.goal.k)
    return {numbers[group]: ids for group, ids in named.items()}


def _reducers(
    run: Run, problem: DiversityProblem, table: TableInput
) -> Iterator[tuple[range, Reducer]]:
    """Small groups are their own core-sets, and are fetched many at a time."""
    engine, space, options = run.engine, table.space, problem.options
    query = engine.sql("diversity/1_groups", vertices=space.vertices.table)
    groups = [range(row["first_vertex"], row["last_vertex"] + 1) for row in engine.rows(query)]
    part_size = options.part_size or centres.default_part_size(space.metric)
    few = min(FEW_POINTS, part_size, options.coreset_size or FEW_POINTS)
    centres.require_memory(run, "a part", min(space.count, part_size), space.metric)
    for _, members in groupby(groups, lambda group: group.start // part_size):
        part = list(members)
        small = [group for group in part if len(group) <= few]
        if small:
            rows = table.fetch(range(small[0].start, small[-1].stop))
        for group in part:
            if len(group) > few:
                yield group, partial(table.candidates, vertices=group)
            else:
                own = rows.slice(group.start - small[0].start, len(group))
                yield group, partial(_all_rows, run, table, own)


def _all_rows(run: Run, table: TableInput, rows: pa.Table, problem: DiversityProblem) -> Candidates:
    """In farthest-first order, as the core-set of a small table is."""
    cloud, count = centres.cloud_of_rows(table.space.metric, rows), len(rows)
    first = [centres.start_of(problem.goal.seed, count)]
    compute = run.resources.detached.compute
    order = compute(lambda job: cloud.farthest_first(job, count, first).order, threads=1)
    coreset = Coreset(cloud.take(order), np.arange(count), 0.0)
    return table.described(centres.take_rows(rows, order), coreset)
