from pathlib import Path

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


@pytest.mark.parametrize("header", ["job,lock", "a,b", "person1,person2", "0,1", "甲,乙"])
def test_a_header_that_may_be_an_edge_is_asked_about(ids, header):
    with pytest.raises(ductda.InputError, match="--header yes or --header no"):
        ids(f"{header}\n{BODY}")
    assert ids(f"{header}\n{BODY}", header=True) == NAMES


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("job,lock\nann,bo\n", {}),
        (f"job,lock\n{BODY}job,lock\n{BODY}", {}),
        (f"job,lock\n{BODY}", {"where": "x1 <> 'bo'"}),
        (f"a,b\n{BODY}", {"name": "edges.txt"}),
        ("source,ann\nann,bo\n", {}),
        ("ann,bo\nbo,cy\ncy,7\n", {}),
    ],
)
def test_other_first_rows_in_doubt(ids, text, options):
    with pytest.raises(ductda.InputError, match="--header yes or --header no"):
        ids(text, **options)


def test_plain_cases_need_no_option(ids):
    assert ids(BODY) == ids(f"job,lock\n{BODY}", columns="job,lock") == NAMES
    assert ids("x1,x2\nx2,x3\n", columns="x1,x2") == {"x1", "x2", "x3"}
    assert ids(",job,lock\n0,ann,bo\n1,bo,cy\n") == NAMES
    assert ids("a,b\nc,d\nd,a\n") == ids("# A graph\na b\nc d\n", "edges.txt") == set("abcd")
    assert ids("P017,P020\nP342,P005\n") == {"P017", "P020", "P342", "P005"}


def test_the_header_of_the_vertices_is_no_vertex(ids):
    Path("jobs.csv").write_text("job\nann\ndi\n")
    with pytest.raises(ductda.InputError, match=r"jobs\.csv, line 1 is ambiguous"):
        ids(BODY, vertices="jobs.csv")
    assert ids(BODY, vertices="jobs.csv", id="job") == {*NAMES, "di"}
    Path("jobs.txt").write_text("di\n")
    assert ids(BODY, vertices="jobs.txt") == {*NAMES, "di"}
