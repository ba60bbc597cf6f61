"""Seeded graphs, in ductda's form and in networkx's."""

import networkx as nx
import numpy as np
import pyarrow as pa

# Two clusters joined by B-D, from Mining of Massive Datasets.
SEVEN = [tuple(pair) for pair in ("AB", "AC", "BC", "BD", "DE", "DF", "DG", "EF", "FG")]


def messy(seed, vertices=30, rows=50):
    """Scattered ids, with loops, repeats, reversed repeats and some values of 0."""
    random = np.random.default_rng(seed)
    ids = random.choice(10 * vertices, vertices, replace=False) - vertices
    src, dst = ids[random.integers(vertices, size=(2, rows))]
    src, dst = np.r_[src, src[:3], dst[3:9], ids[0]], np.r_[dst, dst[:3], src[3:9], ids[0]]
    return pa.table({"src": src, "dst": dst, "w": random.integers(8, size=len(src)) / 4})


def peer(table, directed=False, merge=min):
    graph = nx.DiGraph() if directed else nx.Graph()
    for src, dst, value in zip(*table.to_pydict().values(), strict=True):
        graph.add_nodes_from([src, dst])
        if src != dst:
            known = [graph[src][dst]["w"]] if graph.has_edge(src, dst) else []
            graph.add_edge(src, dst, w=merge([*known, value]))
    return graph


def by_id(result, column=-1, keys=("id",)):
    ids = [result[key].to_pylist() for key in keys]
    ids = ids[0] if len(keys) == 1 else zip(*ids, strict=True)
    found = dict(zip(ids, result[column].to_pylist(), strict=True))
    assert len(found) == result.num_rows
    return found


def by_edge(result):
    return by_id(result, keys=("src", "dst"))


def least_ids(classes):
    return {vertex: min(members) for members in classes for vertex in members}


def ratings(seed, users=200, items=80, share=0.3):
    """Biases, three hidden tastes and noise; split into training and held-out rows."""
    random = np.random.default_rng(seed)
    tastes = random.normal(size=(users, 3)) @ random.normal(size=(3, items)) * 0.4
    biases = random.normal(size=(users, 1)) * 0.4 + random.normal(size=items) * 0.4
    stars = 3.5 + biases + tastes + random.normal(size=tastes.shape) * 0.3
    user, item = np.nonzero(random.random(stars.shape) < share)
    table = pa.table({"user": user, "item": item, "rating": stars[user, item]})
    held = random.random(len(user)) < 0.2
    return table.filter(~held), table.filter(held)
