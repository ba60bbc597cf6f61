"""Repeated edges, loops and the edges' own columns, against networkx and plain Python."""

from collections import Counter

import duckdb
import networkx as nx
import pytest
from graph_cases import by_id, messy

import ductda
from ductda import graph

ROUTES = {
    "src": ["ATL", "ATL", "ORD", "ORD", "OSL"],
    "dst": ["ORD", "ORD", "ATL", "OSL", "OSL"],
    "air line": ["DL", "UA", "UA", "SK", "SK"],
    "value": [1, 2, 4, 8, 16],
    "seats": [100, 100, 100, 50, 9],
}


def multi(table, directed):
    peer = nx.MultiDiGraph() if directed else nx.MultiGraph()
    peer.add_weighted_edges_from(zip(*table.to_pydict().values(), strict=True), "w")
    return peer


@pytest.mark.parametrize("directed", [False, True])
def test_degrees_and_parts(directed):
    table = messy(3)
    peer, given = multi(table, directed), {"directed": directed, "multigraph": True}
    found = graph.degrees(table, **given)
    assert by_id(found, "degree") == dict(peer.degree)
    assert ductda.summary(found)["edges"] == table.num_rows
    if directed:
        assert by_id(found, "in_degree") == dict(peer.in_degree)
    parts = graph.partition(table, **given).to_pydict()
    ends = tuple if directed else frozenset
    pairs = zip(parts["src"], parts["dst"], strict=True)
    assert Counter(map(ends, pairs)) == Counter(map(ends, peer.edges()))


@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize("directed", [False, True])
def test_pagerank(directed, weight):
    table = messy(4)
    walk = multi(table, directed=True)
    if not directed:  # A loop is then two steps, as in igraph.
        walk.add_edges_from([(dst, src, data) for src, dst, data in walk.edges(data=True)])
    found = graph.pagerank(table, directed=directed, weight=weight, multigraph=True)
    expected = nx.pagerank(walk, weight=weight, tol=1e-13, max_iter=999)
    assert by_id(found) == pytest.approx(expected, abs=1e-8)


def test_the_halves_of_a_matrix_stay_one_edge_and_its_diagonal_counts():
    found = graph.degrees([[1, 1], [1, 0]], kind="adjacency", multigraph=True)
    assert by_id(found) == {0: 3, 1: 1}


def test_points_have_no_repeated_edges():
    with pytest.raises(ductda.InputError, match="is for an edge list"):
        graph.degrees([[0.0], [1.0]], eps=1, multigraph=True)


@pytest.mark.parametrize(
    ("send", "options", "expected"),
    [
        ("edge.value", {}, {"ATL": 4, "ORD": 3, "OSL": 24}),
        ("edge.value * edge.edge_value", {"weight": "seats"}, {"ATL": 400, "ORD": 300, "OSL": 544}),
        ("""(Edge."Air Line" = 'UA')::INT""", {}, {"ATL": 1, "ORD": 1, "OSL": 0}),
        ("(edge.src = src.id)::INT", {}, {"ATL": 1, "ORD": 2, "OSL": 2}),
        ("edge.seats", {"vertex_where": "id <> 'ATL'"}, {"OSL": 59}),
        ("edge.seats", {"where": "false", "vertices": {"id": ["ATL"]}}, {}),
    ],
)
def test_messages_see_the_columns_of_each_edge(send, options, expected):
    given = {"directed": True, "multigraph": True, "merge": "sum(message)"}
    assert by_id(graph.aggregate_messages(ROUTES, send=send, **given, **options)) == expected


def test_repeats_merge_only_if_they_agree_in_the_columns_that_are_read():
    found = graph.aggregate_messages(ROUTES, send="edge.seats", merge="sum(message)")
    assert by_id(found) == {"ATL": 100, "ORD": 150, "OSL": 50}
    with pytest.raises(ductda.InputError, match=r"'ATL' and 'ORD'.*'value'.*multigraph=True"):
        graph.aggregate_messages(ROUTES, send="edge.value", merge="sum(message)")


def test_a_text_files_codes_stay_as_written(tmp_path):
    (tmp_path / "a.csv").write_text("src,dst,flight\n007,7,0042\n7,08,42\n")
    given = {"directed": True, "merge": "min(message)"}
    found = graph.aggregate_messages(tmp_path / "a.csv", send="edge.src || edge.flight", **given)
    assert by_id(found) == {"7": "0070042", "08": "742"}


@pytest.mark.parametrize("send", ["edge.fare.net", 'edge."fare.net"'])
def test_messages_see_nested_fields(send):
    routes = {"src": [1], "dst": [2], "fare": [{"net": 5}]}
    assert by_id(graph.aggregate_messages(routes, send=send, merge="sum(message)")) == {1: 5, 2: 5}


def test_a_misspelt_column_gets_the_list_of_columns():
    with pytest.raises(
        ductda.InputError, match=r"one of 'src', 'dst', 'air line', 'value', 'seats'"
    ):
        graph.aggregate_messages(ROUTES, send="edge.seat", merge="sum(message)")


def test_the_edges_between_points_have_a_distance():
    points = [[0.0], [1.0], [3.0]]
    found = graph.aggregate_messages(points, eps=2, send="edge.distance", merge="sum(message)")
    assert by_id(found) == {0: 1, 1: 3, 2: 2}


def test_pregel_finds_the_shortest_of_parallel_edges(tmp_path):
    table = messy(5)
    start = table["src"][0].as_py()
    found = graph.pregel(
        table,
        initial=f"CASE WHEN id = {start} THEN 0e0 END",
        send="src.state + edge.w",
        merge="min(message)",
        update="least(state, message)",
        multigraph=True,
        db=tmp_path / "kept.duckdb",
    )
    reached = {vertex: state for vertex, state in by_id(found).items() if state is not None}
    assert reached == nx.single_source_dijkstra_path_length(multi(table, False), start, weight="w")


@pytest.mark.parametrize("name", ["degrees", "pagerank"])
@pytest.mark.parametrize("directed", [False, True])
def test_the_macros_agree(name, directed):
    table, column = messy(6), name.removesuffix("s")
    with duckdb.connect() as shell:
        shell.execute(ductda.macros())
        shell.from_arrow(table).create("routes")
        call = f"FROM graph_{name}('routes', directed := {directed}, multigraph := TRUE)"
        found = by_id(shell.sql(call).to_arrow_table(), column)
    expected = getattr(graph, name)(table, directed=directed, multigraph=True)
    assert found == pytest.approx(by_id(expected, column), abs=1e-7)


def test_girvan_newman_removes_one_of_parallel_edges_at_a_time():
    edges = [(1, 2), (1, 2), (2, 3), (3, 4), (3, 4), (4, 1), (4, 4)]
    given = {"method": "girvan-newman", "multigraph": True}
    found = graph.communities(edges, **given)
    assert by_id(found) == {1: 1, 2: 1, 3: 3, 4: 3}
    expected = nx.community.modularity(nx.MultiGraph(edges), [{1, 2}, {3, 4}])
    assert ductda.summary(found)["modularity"] == pytest.approx(expected)
    assert by_id(graph.communities(edges[:2], iterations=1, **given)) == {1: 1, 2: 1}
    assert by_id(graph.communities(edges[:2], iterations=2, **given)) == {1: 1, 2: 2}


def test_each_parallel_edge_votes_for_a_label():
    edges, given = [(1, 2), (2, 3), (2, 3)], {"method": "label-propagation", "iterations": 1}
    assert by_id(graph.communities(edges, **given))[2] == 1
    assert by_id(graph.communities(edges, multigraph=True, **given))[2] == 3
