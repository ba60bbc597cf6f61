"""Louvain's communities, judged by networkx."""

import networkx as nx
import numpy as np
import pytest
from graph_cases import by_id, messy, peer

import ductda
from ductda import graph


def classes(result):
    found = {}
    for vertex, name in by_id(result).items():
        found.setdefault(name, set()).add(vertex)
    assert all(name == min(members) for name, members in found.items())
    return list(found.values())


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize("multigraph", [False, True])
def test_communities_are_connected_and_as_good_as_those_of_networkx(seed, weight, multigraph):
    table = messy(seed, 150, 300)
    whole = peer(table, merge=sum)
    if multigraph:
        whole = nx.MultiGraph()
        whole.add_weighted_edges_from(zip(*table.to_pydict().values(), strict=True), "w")
    found = graph.communities(table, weight=weight, multigraph=multigraph, seed=seed)
    ours, theirs = classes(found), nx.community.louvain_communities(whole, weight, seed=seed)
    modularity = nx.community.modularity(whole, ours, weight)
    assert ductda.summary(found)["modularity"] == pytest.approx(modularity)
    assert modularity >= 0.98 * nx.community.modularity(whole, theirs, weight)
    assert all(nx.is_connected(whole.subgraph(members)) for members in ours)


def test_planted_blocks_are_found():
    planted = nx.planted_partition_graph(8, 40, 0.4, 0.01, seed=0)
    found = classes(graph.communities(list(planted.edges)))
    assert sorted(found, key=min) == planted.graph["partition"]


def test_the_karate_club_reaches_its_known_optimum():
    found = ductda.summary(graph.communities(list(nx.karate_club_graph().edges)))
    assert (found["method"], round(found["modularity"], 4)) == ("louvain", 0.4198)


def test_only_the_seed_changes_the_rows():
    table = messy(7, 400, 1200)
    table = table.set_column(2, "w", [table["w"].to_numpy() * 0.4])
    shuffled = table.take(np.random.default_rng(0).permutation(table.num_rows))
    found = by_id(graph.communities(table, weight="w", threads=1))
    assert by_id(graph.communities(shuffled, weight="w", threads=2)) == found
    assert by_id(graph.communities(table, weight="w", seed=1)) != found


@pytest.mark.parametrize("unit", [1e-300, 1, 1e300])
def test_weights_decide_in_any_unit(unit):
    ring = [(1, 2, unit), (2, 3, 9.0 * unit), (3, 4, unit), (4, 1, 9.0 * unit), (4, 5, 0.0)]
    found = graph.communities(ring, weight=3)
    assert by_id(found) == {1: 1, 2: 2, 3: 2, 4: 1, 5: 5}
    assert ductda.summary(found)["modularity"] == pytest.approx(0.4)


def test_weights_of_0_join_nothing():
    assert by_id(graph.communities([(1, 2, 0.0)], weight=3)) == {1: 1, 2: 2}


def test_a_mutual_neighbour_counts_twice():
    ring = [(1, 2), (2, 3), (3, 2), (3, 4), (4, 1), (1, 4)]
    assert by_id(graph.communities(ring, directed=True)) == {1: 1, 2: 2, 3: 2, 4: 1}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"iterations": 2}, 'needs method="label-propagation"'),
        ({"weight": 3, "method": "label-propagation"}, 'needs method="louvain"'),
        ({"weight": 3}, "rescale"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(ductda.InputError, match=message):
        graph.communities([(1, 2, 1e308), (2, 1, 1e308)], **options)


def test_wiki_vote(reference):
    found = graph.communities(reference / "graphs/Wiki-Vote.txt")
    assert ductda.summary(found)["modularity"] > 0.42


def test_a_graph_that_does_not_fit_is_refused(monkeypatch):
    monkeypatch.setattr("ductda.tools.graph.communities._LOUVAIN_BYTES_PER_VERTEX", 1e15)
    with pytest.raises(ductda.LimitError, match=r"refused: Louvain.*label-propagation"):
        graph.communities([(1, 2)])
