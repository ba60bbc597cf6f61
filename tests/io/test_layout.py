"""The pure function from a text file's first lines to its layout and the doubts about it."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

from ductda.io.options import InputOptions
from ductda.io.text.layout import find_layout


def layout_of(text, **options):
    return find_layout(text.splitlines(keepends=True), InputOptions(**options), "a.txt")


def is_doubted(text, rows_are, **options):
    """Whether a doubt holds that needs no search of the ids. Slashes stand for line ends."""
    layout, before = layout_of(text.replace("/", "\n") + "\n", **options)
    rows_below = text.count("/") - before
    return any(
        doubt.rows_are in (rows_are, "anything")
        and doubt.if_rows_below in (None, rows_below)
        and doubt.if_ids_recur is None
        for doubt in layout.doubts
    )


@pytest.mark.parametrize(
    ("text", "delimiter", "decimal", "names", "before"),
    [
        ("1,2\n3,4\n", ",", ".", ("", ""), 0),
        ("1,\t2\n3,\t4\n", ",", ".", ("", ""), 0),
        ("1,5;2,5\n3,5;4,5\n", ";", ",", ("", ""), 0),
        ("Survey, 2020\n\n1;2,5\n3;4,5\n", ";", ",", ("", ""), 2),
        ("a;b,1,2\nc;d,-1,-2\n", ",", ".", ("", "", ""), 0),
        ("x;y;note\n1.5;2.5;a, 1, 2, 3\n", ";", ".", ("x", "y", "note"), 1),
        ("Doe, J\tRoe, A\nRoe, A\tPoe, E\n", "\t", ".", ("", ""), 0),
        ('"Rome, IT" 1 2\n"Bern, CH" 3 4\n', " ", ".", ("", "", ""), 0),
        ("# x y\n1.5 2\n", " ", ".", ("x", "y"), 1),
        ("x y\na 1 2\nb 3 4\n", " ", ".", ("", "x", "y"), 1),
        ("id,2019,2020\na,1,2\n", ",", ".", ("id", "2019", "2020"), 1),
        ("task,resource\na,disk\n", ",", ".", ("task", "resource"), 1),
        ('vector\n"[1, 2]"\n"[3, 4]"\n', " ", ".", ("vector",), 1),
        ('"[1, 2]"\n"[3, 4]"\n', " ", ".", ("",), 0),
    ],
)
def test_layouts(text, delimiter, decimal, names, before):
    layout, found = layout_of(text)
    assert (layout.delimiter, layout.decimal, layout.names) == (delimiter, decimal, names)
    assert found == before


@pytest.mark.parametrize(
    "text",
    [
        "0,0/1,0/1,1/0,1",
        "0,1/1,1/0,0/1,0",
        "0,1/0.866,0.5/0.866,-0.5/0,-1",
        "0 1/3 4/1 1",
        "0/1/3/7",
        "3/1/4/1",
        "1 2/3 4/5 6",
        "2 3/4 5/6 7/8 9",
        "1,2,3/4,0,1/2,2,2",
        "1,2/10,10/10,11",
        "100,200,300/150,250,350",
        "a,0,1/b,5,3/c,2,2",
        "# x,y/0,1/5,3/2,2",
    ],
)
def test_plain_points(text):
    assert not is_doubted(text, "points")


@pytest.mark.parametrize(
    "text",
    [
        "0/5/3/9",
        "0,1/3,4/5,2/7,7",
        "0,1,2/1,5,3/2,7,1",
        "0 1/0.53 0.22/0.11 0.98",
        "400.5,410.5,421/0.1,0.2,0.3/0.3,0.2,0.1",
        "1,2,3/0.1,0.2,0.3/0.3,0.2,0.1/0.5,0.1,0.7",
        "country,2019,2020/a,15,3000/b,2500,31",
        "country,1990,2000,2010/a,1500,3000,3100/b,2500,310,40",
        "country,2010,2015,2019/a,1500,3000,3100/b,2500,310,40",
        "5/9/8/7/12/3",
        "2 2/0 0/1 1",
        "3 2/1 1/0 0/5 5",
    ],
)
def test_doubtful_points(text):
    assert is_doubted(text, "points")
    assert layout_of(text.replace("/", "\n"), header=False)[0].doubts == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0,1/1,2/2,0", False),
        ("0,1/0,700/0,912", False),
        ("0,1/2,3", False),
        ("0 1/50 60", False),
        ("1 2/2 3/3 1", False),
        ("0,1,0.5/1,2,0.25", False),
        ("0,1/0,1/1,2", True),
        ("0,1/57,8/12,88/7,40/3,1", True),
        ("0,1,2/ann,bo,1/bo,cy,1", True),
        ("3 2/1 2/1 3", True),
        ("3,3/0,1/1,2/2,0", True),
        ("3,3/1,2/2,3/3,1", False),
    ],
)
def test_first_edges(text, expected):
    assert is_doubted(text, "edges") == expected


@pytest.mark.parametrize("seed", range(40))
def test_random_points_are_plain_and_their_numbered_header_is_not(seed):
    rng = np.random.default_rng(seed)
    shape = (rng.integers(10, 60), rng.integers(2, 6))
    frame = pd.DataFrame(rng.integers(10, size=shape) if seed % 2 else rng.normal(size=shape))
    for header in (True, False):
        text = frame.to_csv(index=False, header=header, sep=",;\t"[seed % 3], lineterminator="/")
        assert is_doubted(text.rstrip("/"), "points") == header


@pytest.mark.parametrize("seed", range(40))
def test_the_delimiter_of_a_csv_writer_is_found(seed):
    rng = np.random.default_rng(seed)
    delimiter = ",;\t|"[seed % 4]
    rows = [["".join(rng.choice(list('ab1 ,;|"'), 5)), *rng.normal(size=2)] for _ in range(8)]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows([["id", "x", "y"], *rows])
    layout, before = layout_of(text.getvalue())
    assert (layout.delimiter, layout.names, before) == (delimiter, ("id", "x", "y"), 1)
