"""The commands on distance matrices and edge lists."""

import json
import math

import duckdb
import numpy as np
import pytest
import scipy.sparse
from oracle import edges_of, flag_complex, simplices_of
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import pdist, squareform

import ductda

SQUARE = squareform(pdist(np.random.default_rng(1).random((6, 2))))


def bars(table, dim):
    return sorted((r["birth"], r["death"]) for r in table.to_pylist() if r["dim"] == dim)


def merged(rows, eps=math.inf):
    lengths = {}
    for a, b, length in rows:
        if a != b and length <= eps and length < math.inf:
            pair = min(a, b), max(a, b)
            lengths[pair] = min(length, lengths.get(pair, math.inf))
    return lengths


def random_rows(seed, ids):
    rng = np.random.default_rng(seed)
    lengths = rng.choice([0, 0.25, 0.5, 1, 2, math.inf], 90).tolist()
    return [(*rng.choice(ids, 2).tolist(), length) for length in lengths]


def wheel(leaves, name=int):
    """A hub in the middle of the ids, with a few triangles and one tetrahedron."""
    hub = leaves // 2
    spokes = [(hub, leaf, 1.0) for leaf in range(leaves + 1) if leaf != hub]
    rim = [(0, 1, 2.0), (1, leaves, 0.5), (0, leaves, 3.0), (5, leaves - 1, 4.0)]
    return [(name(a), name(b), length) for a, b, length in spokes + rim]


@pytest.mark.parametrize(
    ("seed", "ids"), list(enumerate([range(3, 15), range(-50, 70, 10), list("qwertyASDFGé")]))
)
@pytest.mark.parametrize("eps", [None, 0.5])
def test_an_edge_list_gives_its_flag_complex(seed, ids, eps):
    rows = random_rows(seed, ids)
    expected = merged(rows, eps or math.inf)
    assert edges_of(ductda.edges(rows, eps, kind="edges")) == expected
    found = simplices_of(ductda.rips(rows, eps, None, kind="edges"))
    assert found == flag_complex(sorted({end for row in rows for end in row[:2]}), expected, None)


def test_a_loop_keeps_its_vertex():
    assert simplices_of(ductda.rips([(4, 4, 1.0)], kind="edges")) == {(4,): 0}
    assert bars(ductda.barcode([(4, 4, 1.0)], kind="edges"), 0) == [(0, math.inf)]


def test_groups_are_apart():
    rows = {"g": ["a", "a", "a", "b", "b"], "src": [1, 2, 3, 1, 3], "dst": [2, 3, 1, 2, 4]}
    found = ductda.betti(rows | {"distance": [1] * 5}, homology=0, kind="edges", by="g")
    assert sorted((r["g"], r["betti"]) for r in found.to_pylist()) == [("a", 1), ("b", 2)]


@pytest.mark.parametrize("seed", range(3))
def test_a_matrix_gives_what_its_points_give(seed):
    points = np.random.default_rng(seed).integers(0, 6, (25, 2))
    square = squareform(pdist(points))
    expected = simplices_of(ductda.rips(points, 2, 3))
    assert simplices_of(ductda.rips(square, 2, 3, kind="matrix")) == expected
    whole, found = (
        ductda.barcode(points, homology=2),
        ductda.barcode(square, None, 2, kind="matrix"),
    )
    assert [bars(found, dim) for dim in range(3)] == [bars(whole, dim) for dim in range(3)]
    assert not any(found["cut_off"].to_pylist())
    assert ductda.summary(found)["edges"] == (pdist(points) <= square.max(axis=1).min()).sum()


def test_an_unsorted_edge_list():
    src, dst = [0, 0, 0, 0, 1, 1, 1, 2, 2, 3], [4, 1, 3, 2, 4, 3, 2, 3, 4, 4]
    rows = {"src": src, "dst": dst, "distance": [6, 8, 2, 4, 5, 9, 10, 3, 1, 1]}
    found = ductda.barcode(rows, kind="edges")
    assert [death for _, death in bars(found, 0)] == [1, 1, 2, 5, math.inf]
    assert bars(found, 1) == []


@pytest.mark.parametrize("name", [int, "v{:04}".format])
def test_a_hub_is_numbered_last_and_ids_still_ascend(name, tmp_path, capfd):
    rows = wheel(600, name)
    found = ductda.rips(rows, None, 3, kind="edges", db=tmp_path / "g.duckdb", show_sql=True)
    assert "new numbers" in capfd.readouterr().err
    assert simplices_of(found) == flag_complex(list(map(name, range(601))), merged(rows), 3)
    with duckdb.connect(tmp_path / "g.duckdb") as stored:
        assert edges_of(stored.sql("FROM ductda.edges").to_arrow_table()) == merged(rows)


def test_a_large_star_is_raised():
    found = ductda.rips(np.array(wheel(200_000)), kind="edges", count_only=True)
    assert ductda.summary(found)["simplices"] == [200_001, 200_004, 5]


def test_a_forecast_counts_given_edges():
    found = ductda.rips(SQUARE, kind="matrix", dry_run=True)
    assert ductda.summary(found)["simplices"] == [6, 15, 20]


@pytest.mark.parametrize(
    ("kind", "versions"),
    [
        (
            "edges",
            [[(1, 2, 1.0), (2, 5, 2.0)], [(1, 2, 2.0), (2, 5, 1.0)], [(1, 3, 2.0), (3, 5, 1.0)]],
        ),
        ("matrix", [SQUARE, SQUARE[::-1, ::-1], SQUARE[:4, :4]]),
    ],
)
def test_a_database_reuses_only_what_is_unchanged(kind, versions, tmp_path):
    for data, eps in zip([versions[0], *versions], [0.5, 1.5, 1.5, 1.5], strict=True):
        stored = ductda.edges(data, eps, kind=kind, db=tmp_path / "g.duckdb", replace=True)
        assert edges_of(stored) == edges_of(ductda.edges(data, eps, kind=kind))
    again = ductda.edges(data, eps, kind=kind, db=tmp_path / "g.duckdb")
    assert "edges" in ductda.summary(again)["reused"]


@pytest.mark.parametrize(
    ("kind", "option"),
    [
        *(("edges", o) for o in [{"metric": "cosine"}, {"id": "x1"}, {"layout": "lower"}]),
        *(("matrix", o) for o in [{"period": 1}, {"where": "true"}, {"by": 1}, {"columns": [1]}]),
        ("matrix", {"standardize": True}),
        ("points", {"layout": "full"}),
    ],
)
def test_options_of_another_kind_are_refused(kind, option):
    with pytest.raises(
        ductda.InputError, match=f"^{next(iter(option))}=(True)? (does not apply|describes)"
    ):
        ductda.edges([(0, 1, 2), (1, 0, 3), (2, 3, 0)], 1, kind=kind, **option)


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("m.csv", "0,1,2\n1,0,3\n2,3,0\n", "matrix"),
        ("m.csv", ",a,b,c\na,0,1,2\nb,1,0,3\nc,2,3,0\n", "matrix"),
        ("m.csv", "5,0,1,2\n9,1,0,3\n7,2,3,0\n", "matrix"),
        ("m.csv", "\n1,\n2,3,\n4,5,6,\n", "matrix"),
        ("m.txt", "1 2 3\n4 5\n6\n", "matrix"),
        ("m.lower_distance_matrix", "1,2,3\n", "matrix"),
        ("e.csv", "src,dst,distance\n1,2,0.5\n", "edges"),
    ],
)
def test_distances_are_not_taken_for_points(cli, tmp_path, name, content, kind):
    (tmp_path / name).write_text(content)
    assert f"give --kind {kind}" in cli("edges", name, "--eps", 9, status=2).err
    assert json.loads(cli("edges", name, "--kind", kind, "--json").out)["simplices"][1] > 0


def test_points_that_look_like_distances_can_be_insisted_on():
    for data in (SQUARE, squareform(pdist(np.arange(40.0)[:, None])), scipy.sparse.eye_array(3)):
        with pytest.raises(ductda.InputError, match='kind="matrix"'):
            ductda.edges(data, 1)
    assert ductda.edges(SQUARE, 99, kind="points").num_rows == 15
    assert ductda.edges({"src": [1, 2], "dst": [1, 2], "distance": [0, 0]}, 2, kind="points")
    assert ductda.edges(np.zeros((3, 3)), 1).num_rows == 3


def test_both_engines_agree(parity):
    parity(ductda.rips, wheel(600, lambda number: 3 * number - 40), kind="edges")
    parity(ductda.edges, SQUARE, 0.6, kind="matrix")


@pytest.mark.parametrize("ending", ["csv", "dipha", "lower_distance_matrix"])
def test_the_projective_plane(reference, ending):
    path = reference / f"matrices/projective_plane.{ending}"
    for field, expected in [(2, [(1, 2)]), (3, [])]:
        found = ductda.barcode(path, homology=2, field=field, kind="matrix")
        assert bars(found, 1) == bars(found, 2) == expected


def test_the_other_published_matrices(reference):
    folder = reference / "matrices"
    sphere = ductda.barcode(folder / "sphere_3_192.lower_distance_matrix", None, 2, kind="matrix")
    assert ductda.summary(sphere)["bars"] == [192, 53, 1]
    assert bars(sphere, 2) == [(0.720484, 1.65562)]

    assert (
        ductda.rips(folder / "full_square_distance_matrix.csv", 12, 1, kind="matrix").num_rows == 18
    )
    five = edges_of(ductda.edges(folder / "lower_triangular_distance_matrix.csv", kind="matrix"))
    assert [five[j, i] for i in range(5) for j in range(i)] == list(range(1, 11))

    worm = folder / "celegans_distmat.txt"
    deaths = [death for _, death in bars(ductda.barcode(worm, None, 0, kind="matrix"), 0)]
    tree = minimum_spanning_tree(np.loadtxt(worm))
    assert deaths == pytest.approx([*sorted(tree.data), math.inf], abs=1e-15)
