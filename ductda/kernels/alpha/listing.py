"""The simplices of one batch of groups."""

from collections.abc import Iterator

import numpy as np

from ductda.kernels.alpha.arrays import take
from ductda.kernels.alpha.faces import facet_vertices, facets_except, number_edges
from ductda.kernels.alpha.values import filtration_of
from ductda.kernels.delaunay import Triangulation, triangulate
from ductda.kernels.job import Floats, Ints, Job


def batch_simplices(
    job: Job, points: Floats, bounds: Ints, eps: float, max_dim: int
) -> list[tuple[Ints, Floats]]:
    """For each dimension from 1 to `max_dim`, rows of ascending vertices and their values."""
    mesh = triangulate(job, points, bounds)
    levels = [(job.empty((0, dim + 1)), job.empty(0, np.float64)) for dim in range(1, max_dim + 1)]
    for place, (vertices, values) in zip(range(max_dim), _levels(job, mesh), strict=False):
        kept = np.flatnonzero((values <= eps) & (values < np.inf))
        rows = take(job, vertices, kept)
        for column in rows.T:
            column[:] = mesh.rows[column]
        rows.sort(axis=1)
        levels[place] = rows, take(job, values, kept)
    repeats = np.flatnonzero(mesh.first != np.arange(len(points), dtype=np.int32))
    if levels and len(repeats):
        (edges, lengths), count = levels[0], len(levels[0][0]) + len(repeats)
        ties = np.column_stack([mesh.first[repeats], repeats])
        levels[0] = (
            np.concatenate([ties, edges], out=job.empty((count, 2))),
            np.concatenate([np.zeros(len(ties)), lengths], out=job.empty(count, np.float64)),
        )
    return levels


def _levels(job: Job, mesh: Triangulation) -> Iterator[tuple[Ints, Floats]]:
    axes = mesh.points.shape[1]
    if axes == 3:
        yield number_edges(job, mesh)[:2]
    filtration = filtration_of(job, mesh)
    links = facets_except(job, filtration, job.full(len(filtration.of_facet), False, np.bool_))
    yield facet_vertices(job, mesh, links), take(job, filtration.of_facet, links)
    del links
    yield mesh.cells[:, : axes + 1], filtration.of_cell
