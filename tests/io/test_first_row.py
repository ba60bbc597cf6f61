import re
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ductda

BODY = "ann,bo\nbo,cy\n"
NAMES = {"ann", "bo", "cy"}


@pytest.fixture
def ids(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def ids(text, name="edges.csv", **options):
        Path(name).write_text(text)
        return set(ductda.graph.degrees(name, **options)["id"].to_pylist())

    return ids


@pytest.mark.parametrize("header", ["crew,van", "a,b", "person1,person2", "0,1", "甲,乙"])
def test_a_header_that_may_be_an_edge_is_asked_about(ids, header):
    with pytest.raises(ductda.InputError, match='header="yes" or header="no"'):
        ids(f"{header}\n{BODY}")
    assert ids(f"{header}\n{BODY}", header=True) == NAMES


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("crew,van\nann,bo\n", {}),
        (f"crew,van\n{BODY}crew,van\n{BODY}", {}),
        (f"crew,van\n{BODY}", {"where": "x1 <> 'bo'"}),
        (f"a,b\n{BODY}", {"name": "edges.txt"}),
        ("source,ann\nann,bo\n", {}),
        ("ann,bo\nbo,cy\ncy,7\n", {}),
    ],
)
def test_other_first_rows_in_doubt(ids, text, options):
    with pytest.raises(ductda.InputError, match='header="yes" or header="no"'):
        ids(text, **options)


def test_plain_cases_need_no_option(ids):
    assert ids(f"job,lock\n{BODY}") == NAMES
    assert ids(BODY) == ids(f"crew,van\n{BODY}", columns="crew,van") == NAMES
    assert ids("x1,x2\nx2,x3\n", columns="x1,x2") == {"x1", "x2", "x3"}
    assert ids(",crew,van\n0,ann,bo\n1,bo,cy\n") == NAMES
    assert ids("a,b\nc,d\nd,a\n") == ids("# A graph\na b\nc d\n", "edges.txt") == set("abcd")
    assert ids("P017,P020\nP342,P005\n") == {"P017", "P020", "P342", "P005"}


def test_the_header_of_the_vertices_is_no_vertex(ids):
    Path("jobs.csv").write_text("job\nann\ndi\n")
    with pytest.raises(ductda.InputError, match=r"jobs\.csv, line 1 is ambiguous"):
        ids(BODY, vertices="jobs.csv")
    assert ids(BODY, vertices="jobs.csv", id="job") == {*NAMES, "di"}
    Path("jobs.txt").write_text("di\n")
    assert ids(BODY, vertices="jobs.txt") == {*NAMES, "di"}


@pytest.mark.parametrize(
    "text",
    [
        "a b\nann bo\nbo cy\n",
        "a\tb\nann\tbo\nbo\tcy\n",
        "a b\nann bo\nbo a\n",
        "a,b\nann,bo\nbo,a\n",
        "n1 n2\nann bo\nbo cy\n",
        "A B\nc d\nd e\n",
        "u v\nu w\nw x\n",
        "u v\na b\nb u\n",
        "u,v\nu,a\na,b\n",
        "u,v\na,b\nb,u\n",
        "node1 node2\nnode3 node4\nnode4 node1\n",
        "0 1\nann bo\nbo cy\n",
        "0,1\n101,205\n205,17\n",
        "0,1,2\n101,205,1\n205,17,3\n",
    ],
)
def test_a_short_header_is_no_edge(ids, text):
    with pytest.raises(ductda.InputError, match='header="yes" or header="no"'):
        ids(text, "edges.txt")
    rows = [line.replace(",", " ").split()[:2] for line in text.splitlines()]
    for header in (True, False):
        found = set(map(str, ids(text, "edges.txt", header=header)))
        assert found == {end for row in rows[header:] for end in row}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("u v\nann bo\nbo cy\n", "ann bo cy"),
        ("# A graph\nu v\nann bo\n", "ann bo"),
        ("u v\nu ann\nann bo\n", "u ann bo"),
        ("u v\na b\nb c\n", "a b c"),
        ("from,to\nto,be\nbe,from\n", "to be from"),
        ("a b\nb c\nc hub\n", "a b c hub"),
        ("x u\nu eve\neve ann\n", "x u eve ann"),
        ("n1 n2\nn30 n4\n", "n1 n2 n30 n4"),
        ("node1 node2\nnode2 node3\n", "node1 node2 node3"),
        ("0,1\n2,3\n3,40\n", "0 1 2 3 40"),
        ("0,1\n20,30\n30,1\n", "0 1 20 30"),
    ],
)
def test_short_first_rows_that_are_not_in_doubt(ids, text, expected):
    assert set(map(str, ids(text, "edges.txt"))) == set(expected.split())


@pytest.mark.parametrize(
    "edges",
    [
        [(i, i + 1) for i in range(20)],
        [*combinations(range(4), 2)],
        [(1, 2), (1, 3)],
        [(3, 2), (2, 1), (1, 4)],
    ],
)
def test_a_count_of_vertices_and_edges_is_no_edge(ids, edges):
    vertices = {end for edge in edges for end in edge}
    text = "".join(f"{a} {b}\n" for a, b in [(len(vertices), len(edges)), *edges])
    with pytest.raises(ductda.InputError, match="could count the vertices and edges"):
        ids(text, "edges.txt")
    assert ids(text, "edges.txt", skip=1) == vertices


def lines(points, delimiter=","):
    return "".join(delimiter.join(map(str, point)) + "\n" for point in np.asarray(points).tolist())


@pytest.mark.parametrize("delimiter", [" ", ","])
@pytest.mark.parametrize(
    ("top", "points"),
    [
        ([100, 2], np.random.default_rng(0).random((100, 2))),
        ([300, 2], np.random.default_rng(0).integers(1000, size=(300, 2))),
        ([2, 100], np.random.default_rng(0).random((100, 2))),
        ([4, 2], [[0, 0], [1, 0], [0, 1], [1, 1]]),
        ([3], [[0.5], [7.5], [2.5]]),
    ],
)
def test_a_count_of_points_is_no_point(read, refusal, file, delimiter, top, points):
    path = file("# Survey\n" + lines([top], delimiter) + lines(points, delimiter), "a.txt")
    assert re.search("line 2 is ambiguous: .* count the points .* --skip 2", refusal(path))
    assert [list(row[1:]) for row in read(path, skip=2).rows] == np.asarray(points).tolist()
    assert read(path, header=False).rows[0] == (0, *top)


def test_a_count_in_each_file_of_a_glob(refusal, file, tmp_path):
    for name in ("a.txt", "b.txt"):
        file("3 2\n0.5 1\n1.5 2\n2.5 0\n", name)
    assert "a.txt, line 1 is ambiguous" in refusal(tmp_path / "*.txt")


@pytest.mark.parametrize(
    "points",
    [
        np.random.default_rng(0).integers(100, size=(50, 2)),
        np.random.default_rng(0).integers(5, size=(50, 3)),
        np.arange(12).reshape(4, 3),
        [[1, 25], [2, 17], [3, 40]],
        np.arange(1, 10).reshape(3, 3),
        [[0, 0], [1, 0], [0, 1], [1, 1]],
        [["a", 5, 7], ["b", 3, 1]],
    ],
)
def test_numbered_columns_above_integers(read, refusal, file, points):
    path = file(pd.DataFrame(points).to_csv(index=False))
    assert "line 1 is ambiguous: it could be a header that numbers the columns" in refusal(path)
    assert len(read(path, header=True, columns=[2]).rows) == len(points)


@pytest.mark.parametrize(
    "points",
    [
        [[1, 2], [3, 4]],
        [[2, 2], [0, 0], [1, 1]],
        [[3, 2], [1, 1], [0, 0], [5, 5]],
        [[0, 1], [1, 0], [0, -1], [-1, 0]],
        np.arange(30).reshape(10, 3),
        np.argwhere(np.ones((20, 20)))[1:],
    ],
)
def test_first_points_that_fit_the_rest(read, file, points):
    assert [list(row[1:]) for row in read(file(lines(points))).rows] == np.asarray(points).tolist()
