"""Adjacency matrices, and lengths that must not be counted as hops."""

import math

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import scipy.io
import scipy.sparse
from graph_cases import by_id

import ductda
from ductda import graph

HEXAGON = nx.to_numpy_array(nx.cycle_graph(6), dtype=int)
ROADS = {"src": ["a", "b", "a"], "dst": ["b", "c", "c"], "distance": [1, 2, 9]}


def weights(seed, size=9):
    """Directed, with a loop and a last vertex that has no edge."""
    random = np.random.default_rng(seed)
    matrix = random.integers(1, 9, (size, size)) / 4 * (random.random((size, size)) < 0.3)
    matrix[-1] = matrix[:, -1] = 0
    matrix[2, 2] = 3
    return matrix


def peer(matrix):
    found = nx.from_numpy_array(matrix, create_using=nx.DiGraph)
    found.remove_edges_from(list(nx.selfloop_edges(found)))
    return found


def test_a_hexagon(cli):
    np.savetxt("six.csv", HEXAGON, "%d", ",")
    for command in (["colour"], ["graph", "degrees"]):
        for kind in ([], ["--kind", "matrix"]):
            assert "--kind adjacency" in cli(*command, "six.csv", *kind, status=2).err
    assert by_id(graph.degrees("six.csv", kind="adjacency")) == dict.fromkeys(range(6), 2)
    assert ductda.summary(ductda.colour("six.csv", kind="adjacency"))["colours"] == 2
    assert ductda.summary(ductda.schedule(HEXAGON, kind="adjacency"))["rounds"] == 2
    assert set(by_id(graph.degrees(HEXAGON, kind="matrix", eps=math.inf)).values()) == {5}


def forms(matrix, folder):
    """Each form of the matrix, and its ids."""
    numbers, names = range(len(matrix)), [f"v {9 - i}" for i in range(len(matrix))]
    frame, sparse = pd.DataFrame(matrix, names, names), scipy.sparse.csr_array(matrix)
    frame.to_csv(folder / "labelled.csv")
    frame.to_parquet(folder / "labelled.parquet")
    pd.DataFrame(matrix).to_csv(folder / "numbered.csv", index=False)
    np.savetxt(folder / "plain.txt", matrix)
    np.save(folder / "dense.npy", matrix)
    labelled = [frame, folder / "labelled.csv", folder / "labelled.parquet"]
    plain = [matrix, matrix.tolist(), sparse, folder / "plain.txt", folder / "dense.npy"]
    return [(data, names) for data in labelled] + [
        (data, numbers) for data in (*plain, folder / "numbered.csv")
    ]


@pytest.mark.parametrize("matrix", [weights(0), weights(1) > 0], ids=["weights", "booleans"])
def test_each_form_is_refused_until_named_and_then_read(matrix, tmp_path):
    expected = [degree for _, degree in peer(matrix).out_degree]
    for data, ids in forms(matrix, tmp_path):
        with pytest.raises(ductda.InputError, match=r'kind="adjacency"|numbered.csv, line 1'):
            graph.degrees(data)
        found = graph.degrees(data, kind="adjacency", directed=True)
        assert by_id(found, "out_degree") == dict(zip(ids, expected, strict=True))


def test_sparse_files_triangles_and_no_edge(tmp_path):
    sparse = scipy.sparse.csr_array(HEXAGON)
    scipy.sparse.save_npz(tmp_path / "a.npz", sparse)
    triangle = [row[:i].tolist() for i, row in enumerate(HEXAGON)]
    with_inf = np.where(HEXAGON, 1, math.inf)
    for data in (tmp_path / "a.npz", triangle, with_inf):
        found = graph.degrees(data, kind="adjacency", directed=True)
        assert by_id(found, "out_degree") == dict.fromkeys(range(6), 2)
    assert by_id(graph.degrees(np.zeros((2, 2)), kind="adjacency")) == {0: 0, 1: 0}


def test_matrix_market_has_the_same_ids_as_edges_and_as_a_matrix(tmp_path):
    path = tmp_path / "a.mtx"
    scipy.io.mmwrite(
        path, scipy.sparse.csr_array([[0, 1, 0], [0, 0, 0], [0, 0, 0]]), field="pattern"
    )
    expected = {1: 1, 2: 1, 3: 0}
    assert by_id(graph.degrees(path, kind="adjacency")) == by_id(graph.degrees(path)) == expected


def test_entries_are_lengths_or_strengths():
    matrix, given = weights(2), {"kind": "adjacency", "directed": True}
    lengths = nx.single_source_dijkstra_path_length(peer(matrix), 0)
    found = graph.distances(matrix, [0], weighted=True, **given)
    assert by_id(found) == dict.fromkeys(range(9), math.inf) | lengths
    ranks = graph.pagerank(matrix, weight="weight", **given)
    assert by_id(ranks) == pytest.approx(nx.pagerank(peer(matrix), tol=1e-12, max_iter=999))


def test_the_halves_of_a_matrix_do_not_add_up():
    options = {"kind": "adjacency", "weight": "weight", "merge": "sum(message)"}
    found = graph.aggregate_messages(HEXAGON * 1.5, send="edge.value", **options)
    assert by_id(found) == dict.fromkeys(range(6), 3)


def test_filters_and_further_vertices():
    matrix = [[0, 5, 1], [5, 0, 0], [1, 0, 0]]
    found = graph.degrees(matrix, kind="adjacency", where="weight > 1", vertices={"id": ["z"]})
    assert by_id(found) == {"0": 1, "1": 1, "2": 0, "z": 0}


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ([[0, 1], [math.nan, 0]], {}, r"\(1, 0\), from 0, is missing"),
        ([[0, -1], [1, 0]], {"weighted": True}, r"\(0, 1\), from 0, is negative"),
        (np.ones((2, 3)), {}, 'leave out kind="adjacency"'),
        (HEXAGON, {"eps": 1}, "eps= does not apply"),
        (HEXAGON, {"columns": "1,2"}, "columns= does not apply"),
        (HEXAGON, {"by": 3}, "by= does not apply"),
    ],
)
def test_faults(data, options, message):
    with pytest.raises(ductda.InputError, match=message):
        graph.distances(data, [0], kind="adjacency", **options)


def test_adjacency_is_neither_points_nor_distances():
    with pytest.raises(ductda.InputError, match='kind="adjacency"'):
        graph.degrees(weights(0) * (1 - np.eye(9)), eps=1)
    with pytest.raises(ductda.InputError, match="needs distances"):
        ductda.barcode(HEXAGON, kind="adjacency")


def test_coverage_takes_adjacency():
    wheel = nx.to_numpy_array(nx.wheel_graph(6))
    for matrix, fence, expected in [(wheel, range(1, 6), True), (HEXAGON, range(6), False)]:
        found = ductda.coverage(matrix, list(fence), 10, 6, kind="adjacency")
        assert ductda.summary(found)["certified"] == expected


def test_a_small_square_may_be_edges():
    assert by_id(graph.degrees([(1, 2, 0.5), (2, 3, 1), (3, 1, 2)])) == {1: 2, 2: 2, 3: 2}
    assert graph.degrees([(0, 1, 2), (1, 2, 3), (2, 3, 4)]).num_rows == 4
    assert graph.degrees([("a", "b", "x"), ("b", "c", "y"), ("c", "a", "z")]).num_rows == 3
    assert by_id(graph.degrees(HEXAGON, kind="edges")) == {0: 1, 1: 1}


def test_lengths_are_not_counted_as_hops(cli):
    pd.DataFrame(ROADS).to_csv("roads.csv", index=False)
    command = ["graph", "distances", "roads.csv", "--sources", "a"]
    assert "--weighted" in cli(*command, status=2).err
    assert "leave one out" in cli(*command, "--weighted", "--hops", status=2).err
    assert "a,c,1" in cli(*command, "--hops", "-o", "-").out
    assert "a,c,3" in cli(*command, "--weighted", "-o", "-").out


def test_whatever_has_lengths_must_say_how_to_measure(tmp_path):
    line = np.array([[0.0], [2.0], [5.0]])
    ductda.edges(line, 3, db=tmp_path / "line.duckdb")
    for data, options in [
        ([(0, 1, 2), (1, 2, 3)], {}),
        ({"from": [0, 1], "to": [1, 2], "km": [2, 3]}, {}),
        (line, {"eps": 3}),
        (tmp_path / "line.duckdb", {}),
        (abs(line - line.T), {"kind": "matrix", "eps": 3}),
        ([[0, 2, 0], [2, 0, 3], [0, 3, 0]], {"kind": "adjacency"}),
    ]:
        with pytest.raises(ductda.InputError, match=r"weighted=True .* hops=True"):
            graph.distances(data, [0], **options)
        assert by_id(graph.distances(data, [0], hops=True, **options))[2] == 2
        assert by_id(graph.distances(data, [0], weighted=True, **options))[2] == 5


def test_edges_with_no_length_count_hops():
    assert by_id(graph.distances(HEXAGON, [0], kind="adjacency"))[3] == 3
    rated = pa.table(ROADS).rename_columns(["src", "dst", "rating"])
    assert by_id(graph.distances(rated, "a"))["c"] == 1


def test_both_engines_agree(parity):
    names = list("ihgfedcba")
    frame = pd.DataFrame(weights(0), names, names)
    parity(graph.degrees, frame, kind="adjacency", directed=True)
