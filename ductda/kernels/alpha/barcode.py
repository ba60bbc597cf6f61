"""The phases of a barcode, for one batch of groups. No simplex meets two groups."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ductda.kernels.alpha.arrays import NONE, take
from ductda.kernels.alpha.components import component_deaths
from ductda.kernels.alpha.faces import facet_vertices, facets_except, number_edges
from ductda.kernels.alpha.hollows import pair_cells
from ductda.kernels.alpha.loops import Cycles, Loops, in_walking_order, shorten
from ductda.kernels.alpha.tunnels import (
    Reduction,
    are_boundaries,
    claim_pivots,
    reduce_others,
    reduced_columns,
)
from ductda.kernels.alpha.values import Filtration, filtration_of
from ductda.kernels.alpha.walls import hollow_cycles
from ductda.kernels.balls import PRECISION
from ductda.kernels.delaunay import Triangulation, triangulate
from ductda.kernels.homology.barcode import longest_bars
from ductda.kernels.homology.result import Bars, offsets
from ductda.kernels.jit import kernel
from ductda.kernels.job import Flags, Floats, Ints, Job


class Options(NamedTuple):
    homology: int
    field: int
    cycles: float  # how many bars of each group get one; may be infinite


class _Dimension(NamedTuple):
    birth: Floats
    death: Floats
    vertex: Ints
    cycles: Callable[[Ints], Cycles] | None  # finds those of the bars at some positions


def batch_barcode(
    job: Job, points: Floats, bounds: Ints, eps: float, options: Options
) -> tuple[Bars, Ints]:
    """The bars, and a coefficient for each simplex of their cycles."""
    mesh = triangulate(job, points, bounds)
    in_dimensions = _in_plane if mesh.points.shape[1] == 2 else _in_space
    dimensions = in_dimensions(job, mesh, eps, options)
    del mesh
    counts = [len(dimension.birth) for dimension in dimensions]
    total, first = sum(counts), offsets(np.array(counts))
    dim = job.empty(total)
    for d in range(len(counts)):
        dim[first[d] : first[d + 1]] = d
    *parts, finders = zip(*dimensions, strict=True)
    birth, death, vertex = (np.concatenate(p, out=job.empty(total, p[0].dtype)) for p in parts)
    del dimensions, parts
    death[death > eps] = np.inf
    order = None
    if len(bounds) > 2:
        order = np.argsort(np.searchsorted(bounds, vertex, side="right"), kind="stable")
        dim, birth, death, vertex = (take(job, c, order) for c in (dim, birth, death, vertex))
    bars = Bars(dim, birth, death, vertex, job.full(total, 0), job.empty(0))
    if not options.cycles:
        return bars, job.empty(0)

    chosen = np.flatnonzero(dim)
    if options.cycles < len(chosen):
        group = np.searchsorted(bounds, vertex[chosen], side="right")
        chosen = chosen[longest_bars(birth[chosen], death[chosen], group, options.cycles)]
    found = []
    for d, find in enumerate(finders):
        if len(own := chosen[dim[chosen] == d]):
            found.append((own, find((own if order is None else order[own]) - first[d])))
    del finders, find
    return _with_cycles(job, bars, found)


def _with_cycles(job: Job, bars: Bars, found: list[tuple[Ints, Cycles]]) -> tuple[Bars, Ints]:
    for own, cycles in found:
        bars.cycle_size[own] = np.diff(cycles.start)
    simplex_start, vertex_start = (
        offsets(bars.cycle_size),
        offsets(bars.cycle_size * (bars.dim + 1)),
    )
    vertices, coefficients = job.empty(int(vertex_start[-1])), job.empty(int(simplex_start[-1]))
    for own, (start, simplices, factors) in found:
        _spread(simplices.ravel(), start * simplices.shape[1], vertex_start[own], vertices)
        _spread(factors, start, simplex_start[own], coefficients)
    return bars._replace(cycle_vertices=vertices), coefficients


@kernel
def _spread(pieces: Ints, start: Ints, places: Ints, whole: Ints) -> None:
    for piece in range(len(places)):
        for i in range(start[piece + 1] - start[piece]):
            whole[places[piece] + i] = pieces[start[piece] + i]


def _in_plane(job: Job, mesh: Triangulation, eps: float, options: Options) -> list[_Dimension]:
    filtration, births, closes = _pair_cells(job, mesh)

    def components() -> _Dimension:
        tree = facets_except(job, filtration, closes)
        lengths = take(job, filtration.of_facet, tree)
        return _components(job, mesh, facet_vertices(job, mesh, tree), lengths)

    loops = partial(_hollows, job, mesh, filtration, births, eps, options)
    return _side_by_side(job, components, loops) if options.homology else [components()]


def _in_space(job: Job, mesh: Triangulation, eps: float, options: Options) -> list[_Dimension]:
    if options.homology == 0:
        return [_components(job, mesh, *number_edges(job, mesh)[:2])]
    (filtration, births, closes), edges = _side_by_side(
        job, partial(_pair_cells, job, mesh), partial(number_edges, job, mesh)
    )
    owners, others = claim_pivots(job, filtration, edges, closes)
    del closes
    # The longest edge of a triangle is not in the spanning tree.
    unclaimed = np.flatnonzero(owners == NONE)

    def loops() -> _Dimension:
        reduction = reduce_others(job, filtration, edges, owners, others, options.field)
        born, birth, death = _lasting(job, edges.lengths, owners, filtration.of_facet, eps)
        vertex = _least_rows(job, mesh, take(job, edges.ends, born))
        cycles = partial(_tunnel_cycles, job, mesh, reduction, born, death)
        return _Dimension(birth, death, vertex, cycles if options.cycles else None)

    def rest() -> list[_Dimension]:
        found = [_components(job, mesh, *(take(job, part, unclaimed) for part in edges[:2]))]
        if options.homology > 1:
            found.append(_hollows(job, mesh, filtration, births, eps, options))
        return found

    tunnels, (components, *voids) = _side_by_side(job, loops, rest)
    return [components, tunnels, *voids]


def _side_by_side(job: Job, *tasks: Callable[[], Any]) -> list[Any]:
    return job.map(lambda task: task(), tasks)


def _pair_cells(job: Job, mesh: Triangulation) -> tuple[Filtration, Ints, Flags]:
    filtration = filtration_of(job, mesh)
    return filtration, *pair_cells(job, filtration, mesh.points.shape[1])


def _components(job: Job, mesh: Triangulation, ends: Ints, lengths: Floats) -> _Dimension:
    deaths = component_deaths(job, mesh, ends, lengths)
    rows = np.flatnonzero(deaths).astype(np.int32)
    return _Dimension(job.full(len(rows), 0, np.float64), take(job, deaths, rows), rows, None)


def _hollows(
    job: Job,
    mesh: Triangulation,
    filtration: Filtration,
    births: Ints,
    eps: float,
    options: Options,
) -> _Dimension:
    last, birth, death = _lasting(job, filtration.of_cell, births, filtration.of_facet, eps)
    vertex = _least_rows(job, mesh, facet_vertices(job, mesh, take(job, births, last)))

    def cycles(bars: Ints) -> Cycles:
        return hollow_cycles(job, mesh, filtration, last[bars], births[last[bars]], options.field)

    return _Dimension(birth, death, vertex, cycles if options.cycles else None)


def _tunnel_cycles(
    job: Job, mesh: Triangulation, reduction: Reduction, born: Ints, death: Floats, bars: Ints
) -> Cycles:
    (ends, lengths, _), born, death = reduction.edges, born[bars], death[bars]
    loops = Loops(*reduced_columns(job, reduction, born))

    def represent(some: Ints, start: Ints, sides: Ints) -> Flags:
        return are_boundaries(job, reduction, start, sides, death[some])

    shorten(job, len(mesh.rows), ends, lengths, loops, born, death - lengths[born], represent)
    return in_walking_order(job, mesh, loops, directed=reduction.field != 2)


def _least_rows(job: Job, mesh: Triangulation, simplices: Ints) -> Ints:
    least = job.empty(len(simplices))
    _find_least(mesh.rows, simplices, least)
    return least


@kernel
def _find_least(rows: Ints, simplices: Ints, least: Ints) -> None:
    for i in range(len(simplices)):
        least[i] = min(rows[simplices[i, 0]], rows[simplices[i, 1]], rows[simplices[i, -1]])


def _lasting(
    job: Job, values: Floats, partners: Ints, of_facet: Floats, eps: float
) -> tuple[Ints, Floats, Floats]:
    """The simplices whose pair with a facet is a bar, and its birth and death."""
    simplices = job.empty(len(values))
    simplices = simplices[: _find_lasting(values, partners, of_facet, eps, simplices)]
    own, other = take(job, values, simplices), take(job, of_facet, take(job, partners, simplices))
    return (simplices, own, other) if (own[:1] < other[:1]).all() else (simplices, other, own)


@kernel
def _find_lasting(values: Floats, partners: Ints, of_facet: Floats, eps: float, found: Ints) -> int:
    count = 0
    for i in range(len(values)):
        if partners[i] != NONE:
            other = of_facet[partners[i]]
            birth, death = min(values[i], other), max(values[i], other)
            found[count] = i
            count += (death - birth > birth * PRECISION) & (birth <= eps)
    return count
