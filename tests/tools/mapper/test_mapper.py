"""With a given cover and scale, the graph is that of the definition."""

import networkx
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from mapper_cases import brute_force, eight, links_of, nodes_of, noisy, ring
from scipy.spatial.distance import cdist

import ductda
from ductda.tools.mapper import linkage

GIVEN = {"intervals": 5, "overlap": 0.3, "eps": 0.3}


def view(workspace, query):
    return sorted(tuple(row.values()) for row in workspace.query(query).to_pylist())


@pytest.mark.parametrize("seed", range(8))
def test_nodes_and_links_equal_brute_force(seed):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(150, [2, 3, 70, 3][seed % 4]))
    points[:, 3:] /= 100
    if seed % 4 == 3:  # Repeated rows, ties at eps, and values on the ends of intervals.
        points = points.round()
    counts = rng.integers(1, 7, 1 + seed % 2).tolist()
    overlap, eps = [0.25, 0.7, 0.0, 0.5][seed % 4], [0.3, 0.6, 0.6, 1.0][seed % 4]
    lenses = [points[:, 0], points[:, 1] + points[:, 0] ** 2][: len(counts)]
    lens = ["x1", "x2 + power(x1, 2)"][: len(counts)]
    expected = brute_force(points, lenses, counts, overlap, eps)
    with ductda.connect() as workspace:
        result = workspace.mapper(
            points, ",".join(lens), intervals=counts, overlap=overlap, eps=eps
        )
        assert nodes_of(result) == expected
        assert view(workspace, "FROM ductda.links") == links_of(expected)
        assert view(workspace, "SELECT node, size, low_1, high_1 FROM ductda.nodes") == [
            (node, len(rows), lenses[0][rows].min(), lenses[0][rows].max())
            for node, rows in enumerate(expected)
        ]
    graph = ductda.to_networkx(result)
    assert sorted(graph.edges(data="shared")) == links_of(expected)
    assert ductda.summary(result)["betti"][0] == networkx.number_connected_components(graph)


@pytest.mark.parametrize(
    ("seed", "metric", "named"),
    [(0, "euclidean", "euclidean"), (1, "manhattan", "cityblock"), (2, "chebyshev", "chebyshev")],
)
def test_crowded_rows_give_the_same_graph_through_boxes(seed, metric, named, monkeypatch):
    monkeypatch.setattr(linkage, "_CROWDED_PAIRS", 0)
    rng = np.random.default_rng(seed)
    # Clumps that are often joined by a single pair of rows.
    points = rng.uniform(0, 1, (40, 2)).repeat(30, axis=0) + rng.uniform(0, 0.04, (1200, 2))
    result = ductda.mapper(points, "x1", intervals=4, overlap=0.3, eps=0.11, metric=metric)
    assert "sites" in (seconds := ductda.summary(result)["seconds"]) and "edges" not in seconds
    assert nodes_of(result) == brute_force(points, [points[:, 0]], [4], 0.3, 0.11, named)


def test_the_built_in_lenses_are_as_defined():
    points = np.random.default_rng(0).normal(size=(120, 3)) * [5, 1, 0.2]
    distances = cdist(points, points)
    for lens, values in {
        "eccentricity": distances.mean(axis=1),
        "density": -np.log(np.sort(distances)[:, 1:16].mean(axis=1)),
    }.items():
        result = ductda.mapper(points, lens, **GIVEN | {"eps": 1.0})
        assert nodes_of(result) == brute_force(points, [values], [5], 0.3, 1.0)
    for axis in (0, 1):
        rows = ductda.mapper(points, f"pca{axis + 1}", intervals=30, eps=100).to_pydict()
        assert np.corrcoef(rows["node"], points[rows["id"], axis])[0, 1] > 0.95


def test_text_ids_a_filter_and_a_lens_that_is_no_coordinate(tmp_path, cli):
    points = noisy(ring, 0, 150)
    ids, age = [f"{at:03}" for at in range(150)], np.arange(150) % 7
    lines = (f"{id_},{x},{y},{a}\n" for id_, (x, y), a in zip(ids, points, age, strict=True))
    (path := tmp_path / "a.csv").write_text('id,x,y,"age, (years"\n' + "".join(reversed([*lines])))
    options = ["--lens", "age, (years", "--columns", "x,y", "--where", "x > 0", "--eps", 0.4]
    cli("mapper", path, *options, "--intervals", 3, "-o", tmp_path / "rows.parquet")
    kept = np.flatnonzero(points[:, 0] > 0)
    expected = brute_force(points[kept], [age[kept]], [3], 0.4, 0.4)
    assert nodes_of(pq.read_table(tmp_path / "rows.parquet")) == [
        [ids[row] for row in kept[rows]] for rows in expected
    ]


def test_min_size_leaves_small_nodes_out():
    points = noisy(ring, 1, 200, strays=0.1)
    expected = [rows for rows in brute_force(points, [points[:, 0]], [5], 0.3, 0.3) if rows[3:]]
    with ductda.connect() as workspace:
        result = workspace.mapper(points, "x1", min_size=4, **GIVEN)
        strays = [id_ for (id_,) in view(workspace, "FROM ductda.strays")]
    assert nodes_of(result) == expected
    assert strays == sorted(set(range(len(points))).difference(*expected))
    assert ductda.summary(result)["strays"] == len(strays) > 0
    assert "0 nodes" in ductda.show(ductda.mapper(points, "x1", min_size=999, **GIVEN)).html


@pytest.mark.parametrize(("shape", "loops"), [(ring, 1), (eight, 2)])
def test_the_corners_of_a_cover_by_two_lenses_are_no_loops(shape, loops):
    points = noisy(shape, 0, 1500)
    for given in ({}, {"intervals": 10, "eps": 0.3}):
        found = ductda.summary(ductda.mapper(points, "pca1,pca2", **given))
        assert found["betti"] == [1, loops]
        assert found["links"] - found["nodes"] + 1 > loops


def test_spark_makes_the_same_choices(parity):
    assert parity(ductda.mapper, noisy(ring, 0, 120, strays=0.05), colour="x1").num_rows


def test_spark_links_crowded_rows_alike(parity, monkeypatch):
    monkeypatch.setattr(linkage, "_CROWDED_PAIRS", 0)
    rng = np.random.default_rng(0)
    points = rng.uniform(0, 0.5, (12, 2)).repeat(30, axis=0) + rng.uniform(0, 0.04, (360, 2))
    result = parity(ductda.mapper, points, "x1 * x2,pca1", intervals=2, eps=0.11)
    assert "edges" not in ductda.summary(result)["seconds"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"lens": "z"}, "no column 'z', but 'name', 'x', 'y'; a lens is a column"),
        ({"lens": "z + 1"}, "cannot use lens=.*a lens is a column"),
        ({"lens": "x,y,x"}, "one or two lenses, not 3"),
        ({"lens": "x,"}, "is a column"),
        ({"lens": "name"}, "column 'name': 'a' is not a finite number"),
        ({"lens": "1 / x"}, "row 0 .*gives no finite number"),
        ({"lens": "pca3"}, "no principal axis 3"),
        ({"lens": np.arange(3)}, "add its values to the table as a column"),
        ({"colour": np.arange(3)}, "add its values to the table as a column"),
        ({"intervals": [2, 3]}, "one for each lens"),
        ({"intervals": 0}, "whole number from 1"),
        ({"overlap": 30}, "0 to 0.9"),
        ({"colour": "z"}, "no column 'z'"),
        ({"kind": "edges"}, "needs rows with coordinates"),
    ],
)
def test_bad_options_name_their_cause(options, cause):
    table = pa.table({"name": [*"abc"], "x": [0.0, 1.5, 2.5], "y": [0.5, 1.0, 0.25]})
    with pytest.raises(ductda.InputError, match=cause):
        ductda.mapper(table, **options)
