"""The bars of a flag complex. The kernel gets only the edges, in order, and finds the rest.

Where a good share of all pairs are edges, listing them in SQL would take most of the time and
memory. The kernel then gets the points, and measures and sorts the pairs itself.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ductda.engine.base import Table
from ductda.engine.columns import numpy_values
from ductda.geometry.search.dense import allows_all_pairs, is_dense, plan_all_pairs
from ductda.geometry.search.edges import EdgeSearch
from ductda.geometry.space import Space
from ductda.kernels.homology import (
    BYTES_PER_EDGE,
    BYTES_PER_VERTEX,
    MOST_EDGES,
    Bars,
    HomologyOptions,
    bytes_needed,
    cloud_barcode,
    flag_barcode,
)
from ductda.kernels.job import Floats, Ints, Job
from ductda.runtime.resources import Needs, refusal
from ductda.runtime.result import Result
from ductda.runtime.run import Run
from ductda.topology.budget import Budget
from ductda.topology.complex import EdgeCount, describe_graph, edge_ids, find_edges
from ductda.topology.filtration import FlagFiltration
from ductda.topology.persistence.reduction import (
    Reduction,
    advice_for,
    fetch_sorted,
    group_sizes,
    groups_of,
)

# A trial run on a share of the points tests about this many pairs.
_TRIAL_PAIRS = 2e6
# With fewer than this share of all pairs as edges, the enclosing radius is not worth looking for.
_DENSE_SHARE = 0.25
# What an edge takes before pruning: a sort key; or its ends twice, and its length.
_BYTES_PER_KEY, _BYTES_PER_LISTED_EDGE = 8, 24

Value = TypeVar("Value")


def prepare(run: Run, filtration: FlagFiltration, options: HomologyOptions) -> Reduction:
    space = filtration.space
    dense = _from_points(run, filtration, space, options) if space else None
    return dense or _from_edges(run, filtration, options)


def _from_points(
    run: Run, filtration: FlagFiltration, space: Space, options: HomologyOptions
) -> Reduction | None:
    """None if SQL should find the edges."""
    engine, vertices, metric, eps = run.engine, space.vertices, space.metric, filtration.eps
    if not allows_all_pairs(run, space, eps):
        return None
    sizes = np.array([vertices.count])
    if space.grouped:
        firsts = numpy_values(engine.fetch(groups_of(engine, vertices))["first_vertex"])
        sizes = np.diff(np.append(np.sort(firsts), vertices.count))
    pairs = sizes * (sizes - 1) // 2
    needed = bytes_needed(sizes, pairs, options.homology, _BYTES_PER_KEY)
    needed += sizes * 16 * metric.dimensions
    fits = needed.max() <= run.resources.kernel_memory and pairs.max() <= MOST_EDGES
    if eps < math.inf and not (fits and is_dense(run, space, filtration.search, pairs.sum())):
        return None
    _check_fit(run, sizes, pairs, needed, advice_for(filtration))
    counted = [EdgeCount(0)]  # Filled in as the groups are reduced.

    def reduce(bounds: Ints, _: slice) -> Bars:
        start, stop = int(bounds[0]), int(bounds[-1])
        with run.phase("edges"):
            query = engine.sql(
                "homology/4_points", points=space.table, metric=metric, start=start, stop=stop
            )
            rows = metric.matrix(engine.fetch(query))
        bars, count = _compute(
            run,
            filtration,
            lambda job: cloud_barcode(job, metric.points(job, rows), eps, bounds - start, options),
            2 * rows.nbytes + len(rows) * BYTES_PER_VERTEX,
        )
        counted[0] = EdgeCount(counted[0].edges + count)
        return bars

    # The view measures the pairs whenever it is read, so a database keeps only the points.
    if run.options.db is not None:
        kept = engine.keep("coordinates", engine.sql("output/all_rows", rows=space.table))
        space = replace(space, table=kept)
    edges = edge_ids(engine, vertices, plan_all_pairs(run, space, eps).edges)
    return Reduction(
        sizes, sizes * metric.dimensions + pairs, reduce, Result(counted, {"edges": edges})
    )


def _compute(
    run: Run, filtration: FlagFiltration, work: Callable[[Job], Value], held: float
) -> Value:
    """Run the kernel, with its progress on the progress line."""
    journal, of_queries = run.journal, run.journal.percent_done

    def watched(job: Job) -> Value:
        journal.percent_done = lambda: 100 * float(job.done[0])
        return work(job)

    advice = f"a smaller --homology; {advice_for(filtration)}"
    try:
        with run.phase("reduction"):
            return run.resources.compute(watched, advice, held=held)
    finally:
        journal.percent_done = of_queries


def _from_edges(run: Run, filtration: FlagFiltration, options: HomologyOptions) -> Reduction:
    engine, vertices, advice = run.engine, filtration.vertices, advice_for(filtration)
    edges, points, counts = find_edges_for_kernel(run, filtration.search, advice, options.homology)
    centres = None
    if edges.rows >= _DENSE_SHARE * (points @ (points - 1)) / 2:
        with run.phase("rank"):
            groups = groups_of(engine, vertices)
            query = engine.sql("homology/3_centres", edges=edges, groups=groups, vertices=vertices)
            centres = engine.store("centres", query)

    def reduce(bounds: Ints, groups: slice) -> Bars:
        start, stop, most = int(bounds[0]), int(bounds[-1]), int(counts[groups].sum())
        tables = {"edges": edges, "vertices": vertices, "centres": centres}
        # Betti numbers need the order, which keeps the reduction short, but not the lengths. Zeros
        # that are never written take no memory.
        src, dst, distance = np.empty(most, np.int32), np.empty(most, np.int32), np.zeros(most)
        with run.phase("rank"):
            ranked = engine.sql("homology/4_rank", start=start, stop=stop, **tables)
            count = fetch_sorted(
                engine, ranked, [src, dst], None if options.only_alive else distance, start
            )
            values = _vertex_values(run, filtration, start, stop)

        def work(job: Job) -> Bars:
            graph = src[:count], dst[:count], distance[:count], bounds - start
            bars = flag_barcode(job, *graph, options)
            if values is None:
                return bars
            from ductda.kernels.homology.elder import with_vertex_values

            return with_vertex_values(job, bars, values, *graph)

        return _compute(run, filtration, work, 16 * count + (stop - start) * BYTES_PER_VERTEX)

    return Reduction(
        points, points + counts, reduce, describe_graph(engine, vertices, edges), edges
    )


def _vertex_values(run: Run, filtration: FlagFiltration, start: int, stop: int) -> Floats | None:
    if filtration.vertex_values is None:
        return None
    wanted = {"vertex_values": filtration.vertex_values, "eps": filtration.eps}
    query = run.engine.sql("homology/4_vertex_values", start=start, stop=stop, **wanted)
    return numpy_values(run.engine.fetch(query)["filtration"])


def find_edges_for_kernel(
    run: Run, search: EdgeSearch, advice: str, homology: float = math.inf
) -> tuple[Table, Ints, Ints]:
    """The edges, if a kernel can hold the largest group's; and each group's points and edges."""
    engine, vertices = run.engine, search.vertices

    def needed(points: Ints, edges: Ints | Floats) -> Floats:
        return bytes_needed(points, edges, homology, _BYTES_PER_LISTED_EDGE)

    unpruned = vertices.count * BYTES_PER_VERTEX + search.candidates * BYTES_PER_EDGE
    if unpruned > run.resources.kernel_memory:
        with run.phase("forecast"):
            share = min(1.0, math.sqrt(_TRIAL_PAIRS / max(search.candidates, 1)))
            points, sampled = group_sizes(engine, vertices, search.among(share))
            # A small group's sample can overshoot by far, but no group has more edges than pairs.
            expected = np.minimum(sampled / share**2, points * (points - 1.0) / 2)
            about = "about " if share < 1 else ""
            _check_fit(run, points, expected, needed(points, expected), advice, about)
    edges = find_edges(run, search, Budget(run, vertices, 1, advice))
    with run.phase("rank"):
        points, counts = group_sizes(engine, vertices, edges)
    _check_fit(run, points, counts, needed(points, counts), advice)
    return edges, points, counts


def _check_fit(
    run: Run, points: Ints, edges: Ints | Floats, needed: Floats, advice: str, about: str = ""
) -> None:
    """Groups are reduced a few at a time, so only the largest has to fit."""
    largest, where = needed.argmax(), " in one group" if len(points) > 1 else ""
    work = f"{points[largest]:,} points and {about}{edges[largest]:,.0f} edges{where}"
    run.resources.require(Needs(kernel=needed[largest]), work, advice)
    if edges[largest] > MOST_EDGES:
        raise refusal(work, f"more than the {MOST_EDGES:,} that a reduction takes", advice)
