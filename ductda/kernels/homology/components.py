"""Dimension 0: merge components with a union-find forest, as Kruskal's algorithm does."""

import numpy as np

from ductda.kernels.forest import find_root
from ductda.kernels.homology.graph import NONE, Graph
from ductda.kernels.jit import kernel, poll
from ductda.kernels.job import Ints, Job


def merge_components(job: Job, graph: Graph) -> tuple[Ints, Ints]:
    """The rank at which each vertex meets a lesser one (or NONE), and the critical loop edges.

    Those are the edges, as descending keys, that neither merge components nor have an apex.
    """
    edges = np.flatnonzero(graph.apex == NONE)
    death = job.full(len(graph.extent), NONE)
    _merge(graph, edges, job.full(len(graph.extent), NONE), death)
    loops = edges[edges != NONE]
    births = job.empty((len(loops), 1))
    births[:, 0] = loops[::-1]
    return death, births


def share_components(job: Job, graph: Graph) -> Ints:
    """For each vertex, a thread's number. Whole components are dealt out, the largest first."""
    root = job.full(len(graph.extent), NONE)
    _find_roots(graph, root)
    sizes = np.bincount(root, np.diff(graph.extent)[:, 0], len(root))
    thread = np.zeros(len(root), np.int32)
    roots = np.flatnonzero(sizes)
    thread[roots[np.argsort(-sizes[roots])]] = np.arange(len(roots)) % job.threads
    return np.asarray(thread[root])


@kernel
def _find_roots(graph: Graph, parent: Ints) -> None:
    for rank in range(len(graph.ends)):
        poll(graph.stop)
        a, b = find_root(parent, graph.ends[rank, 0]), find_root(parent, graph.ends[rank, 1])
        if a != b:
            parent[max(a, b)] = min(a, b)
    for vertex in range(len(parent)):
        parent[vertex] = vertex if parent[vertex] == NONE else parent[parent[vertex]]


@kernel
def _merge(graph: Graph, edges: Ints, parent: Ints, death: Ints) -> None:
    for i in range(len(edges)):
        poll(graph.stop)
        rank = edges[i]
        a, b = find_root(parent, graph.ends[rank, 0]), find_root(parent, graph.ends[rank, 1])
        if a != b:
            parent[max(a, b)] = min(a, b)
            death[max(a, b)] = rank
            edges[i] = NONE
