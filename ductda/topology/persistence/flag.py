"""The bars of a flag complex. The kernel gets only the edges, in order, and finds the rest."""

import math

import numpy as np

from ductda.engine.base import Table
from ductda.geometry.search.edges import EdgeSearch
from ductda.kernels.homology import (
    BYTES_PER_EDGE,
    BYTES_PER_VERTEX,
    MOST_EDGES,
    Bars,
    HomologyOptions,
    flag_barcode,
)
from ductda.kernels.job import Ints
from ductda.runtime.resources import Needs, refusal
from ductda.runtime.run import Run
from ductda.topology.budget import Budget
from ductda.topology.complex import describe_graph, find_edges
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


def prepare(run: Run, filtration: FlagFiltration, options: HomologyOptions) -> Reduction:
    engine, vertices = run.engine, filtration.vertices
    edges, points, counts = find_edges_for_kernel(run, filtration.search, advice_for(filtration))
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
        with run.phase("reduction"):
            return run.resources.compute(
                lambda job: flag_barcode(
                    job, src[:count], dst[:count], distance[:count], bounds - start, options
                ),
                "a smaller --eps or --homology, or more --memory",
                held=16 * count + (stop - start) * BYTES_PER_VERTEX,
            )

    return Reduction(
        points, points + counts, reduce, describe_graph(engine, vertices, edges), edges
    )


def find_edges_for_kernel(run: Run, search: EdgeSearch, advice: str) -> tuple[Table, Ints, Ints]:
    """The edges, if a kernel can hold the largest group's; and each group's points and edges."""
    engine, vertices = run.engine, search.vertices
    if _bytes_needed(vertices.count, search.candidates) > run.resources.kernel_memory:
        with run.phase("forecast"):
            share = min(1.0, math.sqrt(_TRIAL_PAIRS / max(search.candidates, 1)))
            points, sampled = group_sizes(engine, vertices, search.among(share))
            # A small group's sample can overshoot by far, but no group has more edges than pairs.
            expected = np.minimum(sampled / share**2, points * (points - 1.0) / 2)
            _check_fit(run, points, expected, advice, "about " if share < 1 else "")
    edges = find_edges(run, search, Budget(run, vertices, 1, advice))
    with run.phase("rank"):
        points, counts = group_sizes(engine, vertices, edges)
    _check_fit(run, points, counts, advice)
    return edges, points, counts


def _bytes_needed(points: Ints | int, edges: np.ndarray | int) -> np.ndarray:
    return np.asarray(points * float(BYTES_PER_VERTEX) + edges * float(BYTES_PER_EDGE))


def _check_fit(run: Run, points: Ints, edges: np.ndarray, advice: str, about: str = "") -> None:
    """Groups are reduced a few at a time, so only the largest has to fit."""
    needed = _bytes_needed(points, edges)
    largest, where = needed.argmax(), " in one group" if len(points) > 1 else ""
    work = f"{points[largest]:,} points and {about}{edges[largest]:,.0f} edges{where}"
    run.resources.require(Needs(kernel=needed[largest]), work, advice)
    if edges[largest] > MOST_EDGES:
        raise refusal(work, f"more than the {MOST_EDGES:,} that a reduction takes", advice)
