"""Persistent homology the slow and obvious way, to check the real thing against.

A filtration is a dict from simplices (ascending tuples of vertices) to their values.
"""

import math
from collections import Counter
from itertools import combinations


def flag_filtration(vertices, edges, max_dim):
    """Every clique up to `max_dim` of the graph whose `edges` are rows of (a, b, distance)."""
    length = {tuple(sorted((a, b))): float(distance) for a, b, distance in edges}
    later = {vertex: [] for vertex in vertices}
    for a, b in length:
        later[a].append(b)
    level = {(vertex,): 0.0 for vertex in later}
    filtration = dict(level)
    for _ in range(max_dim):
        level = {
            (*simplex, w): max(value, *(length[v, w] for v in simplex))
            for simplex, value in level.items()
            for w in later[simplex[-1]]
            if all((v, w) in length for v in simplex)
        }
        filtration.update(level)
    return filtration


def textbook_barcode(filtration, homology, field=2):
    """The sorted (dim, birth, death) of positive length, by reducing the whole boundary matrix."""
    order, reduced = _reduce(filtration, field)
    deaths = {low: order[column] for low, (column, _) in reduced.items()}
    killers = set(deaths.values())
    bars = [
        (len(simplex) - 1, filtration[simplex], filtration.get(deaths.get(i), math.inf))
        for i, simplex in enumerate(order)
        if simplex not in killers and len(simplex) - 1 <= homology
    ]
    return sorted(bar for bar in bars if bar[1] < bar[2])


def check_cycles(filtration, bars):
    """Assert that each (dim, birth, death, cycle) has a true representative over Z/2.

    A cycle is a list of simplices. It must have no boundary, be complete exactly at `birth`, and
    become a boundary exactly at `death`. The cycles alive at any one time must be independent.
    """
    order, reduced = _reduce(filtration, 2)
    index = {simplex: i for i, simplex in enumerate(order)}
    chains = []
    for dim, birth, death, cycle in bars:
        simplices = [tuple(sorted(simplex)) for simplex in cycle]
        assert simplices, "the cycle is empty"
        assert len(set(simplices)) == len(simplices), "a simplex is listed twice"
        assert all(len(s) == dim + 1 and s in filtration for s in simplices), "not in the complex"
        facets = Counter(facet for s in simplices for facet in combinations(s, dim))
        assert all(count % 2 == 0 for count in facets.values()), "the boundary is not zero"
        assert max(filtration[s] for s in simplices) == birth, "not complete exactly at birth"
        chains.append({index[s] for s in simplices})
        chain, filled = set(chains[-1]), birth
        while chain and max(chain) in reduced:
            column, boundary = reduced[max(chain)]
            chain ^= boundary.keys()
            filled = max(filled, filtration[order[column]])
        assert (math.inf if chain else filled) == death, "not a boundary exactly from death on"

    # A dependence lasts until one of its bars dies, so look just before each death.
    for moment in {death for _, _, death, _ in bars}:
        basis = {
            low: set(boundary)
            for low, (column, boundary) in reduced.items()
            if filtration[order[column]] < moment
        }
        for (_, birth, death, _), chain in zip(bars, chains, strict=True):
            if birth < moment <= death:
                while chain and max(chain) in basis:
                    chain = chain ^ basis[max(chain)]
                assert chain, "the cycles are not independent"
                basis[max(chain)] = chain


def closed_walks(cycle):
    """Split a list of (from, to) edges into closed walks of vertices; fail if it is not such."""
    walks, walk = [], []
    for tail, head in cycle:
        assert not walk or walk[-1] == tail, "the edges are not in walking order"
        walk = [*walk, head] if walk else [tail, head]
        if head == walk[0]:
            walks.append(walk[:-1])
            walk = []
    assert not walk, "the last walk does not close"
    return walks


def _reduce(filtration, field):
    """The simplices in order, and {pivot row: (column, its reduced entries)}."""
    order = sorted(filtration, key=lambda simplex: (filtration[simplex], len(simplex), simplex))
    index = {simplex: i for i, simplex in enumerate(order)}
    reduced = {}
    for j, simplex in enumerate(order):
        facets = [simplex[:i] + simplex[i + 1 :] for i in range(len(simplex))]
        column = {index[facet]: (-1) ** i % field for i, facet in enumerate(facets) if facet}
        while column and (low := max(column)) in reduced:
            _, other = reduced[low]
            factor = column[low] * pow(other[low], -1, field)
            for row, entry in other.items():
                column[row] = (column.get(row, 0) - factor * entry) % field
                if not column[row]:
                    del column[row]
        if column:
            reduced[max(column)] = (j, column)
    return order, reduced
