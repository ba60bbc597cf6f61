"""The phases of a barcode, for one batch of groups.

The batch is one graph. Its edges are ranked group after group, which gives each group's own
pairs, since no simplex meets two groups.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ductda.kernels.homology.choice import is_pruned
from ductda.kernels.homology.cohomology import Pairs, clear, reduce_coboundaries
from ductda.kernels.homology.collapse import collapse_edges
from ductda.kernels.homology.components import merge_components
from ductda.kernels.homology.critical import critical_simplices
from ductda.kernels.homology.cycles import Cycles, in_bar_order, loop_cycles, void_cycles
from ductda.kernels.homology.graph import NONE, Graph, build_graph, find_apexes
from ductda.kernels.homology.pruning import pruned_stages
from ductda.kernels.homology.result import Bars, HomologyOptions
from ductda.kernels.job import Floats, Ints, Job

# Below this dimension, a collapse costs more than the reduction that it would shorten.
_COLLAPSE_FROM = 2
# Collapse again while a round leaves at most this share of the edges.
_WORTHWHILE_SHARE = 0.7

Lengths = Callable[[Ints], Floats]  # of the edges with these ranks


class _Pairing(NamedTuple):
    graph: Graph
    entry: (
        Ints | None
    )  # if the graph is pruned or collapsed: the given rank at which each edge enters
    merges: Ints  # [vertex] -> the rank that ends its bar of dimension 0, or NONE
    pairs: list[Pairs]  # of dimensions 1, 2, ...

    def given_rank(self, ranks: Ints) -> Ints:
        return ranks if self.entry is None else self.entry[ranks]


def batch_barcode(
    job: Job, ends: Ints, lengths: Lengths, group_start: Ints, options: HomologyOptions
) -> Bars:
    """The bars of a batch whose vertices are numbered from 0."""
    pairing = _pair(job, ends, group_start, options)
    bars, position, group = _list_bars(pairing, lengths, group_start)
    if not options.cycles:
        return bars

    chosen = np.flatnonzero((bars.dim == 1) | (bars.dim == 2))
    birth, death, group = bars.birth[chosen], bars.death[chosen], group[chosen]
    kept = longest_bars(birth, death, group, options.cycles)
    if options.cycles_by_ratio:
        with np.errstate(divide="ignore"):
            by_ratio = longest_bars(np.log(birth), np.log(death), group, options.cycles)
        kept = np.union1d(kept, by_ratio)
    chosen = chosen[kept]
    found: list[Cycles] = []
    if len(voids := chosen[bars.dim[chosen] == 2]):
        found.extend(void_cycles(job, pairing.graph, pairing.pairs, voids, position[voids]))
    if len(loops := chosen[bars.dim[chosen] == 1]):
        ranks = pairing.given_rank(pairing.pairs[0].births[position[loops], 0])
        if options.homology >= _COLLAPSE_FROM:
            # Collapse removes the shortcuts, without which the loops are about twice as long.
            pairing = _pair(job, ends, group_start, replace(options, homology=1))
        position = np.searchsorted(-pairing.given_rank(pairing.pairs[0].births[:, 0]), -ranks)
        found.append(loop_cycles(job, pairing.graph, pairing.pairs[0], loops, position))
    sizes, vertices = in_bar_order(job, bars.dim, found)
    return bars._replace(cycle_size=sizes, cycle_vertices=vertices)


def _pair(job: Job, ends: Ints, group_start: Ints, options: HomologyOptions) -> _Pairing:
    """Pair births with deaths up to `options.homology`, or until no class can remain."""
    vertex_count = int(group_start[-1])
    if len(group_start) > 2 or not is_pruned(vertex_count, len(ends), options.homology):
        return _pair_all(job, ends, group_start, options)
    for kept in pruned_stages(job, ends, vertex_count, options):
        pairing = None  # Frees the last stage's.
        pruned = np.take(ends, kept, axis=0, out=job.empty((len(kept), 2)), mode="clip")
        pairing = _pair_all(job, pruned, group_start, options)
        if all(NONE not in top.deaths.keys[:, 0] for top in pairing.pairs[options.homology - 1 :]):
            break
    assert pairing
    return pairing._replace(entry=kept if pairing.entry is None else kept[pairing.entry])


def _pair_all(job: Job, ends: Ints, group_start: Ints, options: HomologyOptions) -> _Pairing:
    entry = None
    worthwhile = options.homology >= _COLLAPSE_FROM
    while worthwhile:
        before = len(ends)
        ends, delayed = collapse_edges(job, build_graph(job, ends, group_start))
        entry = delayed if entry is None else entry[delayed]
        worthwhile = len(ends) < _WORTHWHILE_SHARE * before

    graph = build_graph(job, ends, group_start)
    find_apexes(job, graph)
    merges, births = merge_components(job, graph)
    pairs: list[Pairs] = []
    more = True
    while more and len(pairs) < options.homology:
        if pairs:
            keys, more = critical_simplices(job, graph, len(pairs) + 1)
            births = clear(job, keys, pairs[-1])
        pairs.append(reduce_coboundaries(job, graph, births, options.field))
    return _Pairing(graph, entry, merges, pairs)


def _list_bars(pairing: _Pairing, lengths: Lengths, group_start: Ints) -> tuple[Bars, Ints, Ints]:
    """The bars of positive length in order, their positions among the pairs, and their groups."""

    def value(ranks: Ints) -> Floats:
        values = np.full(len(ranks), np.inf)
        values[ranks != NONE] = lengths(pairing.given_rank(ranks[ranks != NONE]))
        return values

    every = np.arange(len(pairing.merges), dtype=np.int32)
    by_dim: list[tuple[Ints, Ints, Floats, Floats, Ints]] = [
        (np.zeros_like(every), every, np.zeros(len(every)), value(pairing.merges), every)
    ]
    for d, (births, deaths) in enumerate(pairing.pairs, 1):
        # In high dimensions most pairs are born and die with one edge.
        at = np.flatnonzero(births[:, 0] != deaths.keys[:, 0])
        born, dead = births[at, 0], deaths.keys[at, 0]
        end = pairing.graph.ends[born, 0]
        by_dim.append((np.full_like(born, d), at, value(born), value(dead), end))
    dim, position, birth, death, vertex = map(np.concatenate, zip(*by_dim, strict=True))
    group = np.searchsorted(group_start, vertex, side="right")
    kept = np.flatnonzero(birth < death)
    kept = kept[np.argsort(group[kept], kind="stable")]
    no_cycles = np.zeros(len(kept), np.int64), np.zeros(0, np.int32)
    bars = Bars(dim[kept], birth[kept], death[kept], vertex[kept], *no_cycles)
    return bars, position[kept], group[kept]


def longest_bars(birth: Floats, death: Floats, group: Ints, count: float) -> Ints:
    """The ascending positions of the `count` longest bars in each group; `group` ascends."""
    place = np.arange(len(group)) - np.searchsorted(group, group)
    return np.sort(np.lexsort((birth, birth - death, group))[place < count])
