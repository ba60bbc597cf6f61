from functools import partial
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import ductda
from ductda.errors import LimitError
from ductda.geometry.distances import number_edges
from ductda.io.edge_lists import read_edge_list
from ductda.io.options import InputOptions

ROWS = [(1, 2, 0.5), (2, 1, 1.5), (2, 7, 0.0), (7, 7, 3.0)]


@pytest.fixture
def graph(engine):
    def graph(data, by=None, options=None, **wanted):
        given = read_edge_list(engine, data, InputOptions(**options or {}), by, **wanted)
        rows, vertices = (
            engine.connection.sql(f"FROM {table} ORDER BY ALL").fetchall()
            for table in (given.table, given.vertices.table)
        )
        return SimpleNamespace(
            given=given, rows=rows, vertices=vertices, ids=[v[0] for v in vertices]
        )

    return graph


@pytest.fixture
def refused(refusal_by, graph):
    return partial(refusal_by, graph)


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("src,dst,distance\n", "{0},{1},{2}"),
        ("Length;Target;Source\n", "{2};{1};{0}"),
        ("kind,from_id,to_id,km\n", "road,{0},{1},{2}"),
        (",a,b,weight\n", "{3},{0},{1},{2}"),
        ("id,left,right,cost\n", "{3},{0},{1},{2}"),
        ("# A graph\n# FromNodeId\tToNodeId\tLength\n", "{0}\t{1}\t{2}"),
        ("", "{0} {1} {2}"),
        ("# My roads\n", "{0} {1} {2}"),
        ("", "{0:.18e} {1:.18e} {2:.18e}"),
        ("src,dst,distance\n", "{0},{1:.1f},{2}"),
    ],
)
def test_rows_come_as_given(graph, file, header, line):
    content = header + "".join(line.format(*row, at) + "\n" for at, row in enumerate(ROWS))
    found = graph(file(content), lengths=True)
    assert found.rows == ROWS
    assert found.ids == [1, 2, 7]


def test_tables_and_arrays(graph):
    src, dst, lengths = zip(*ROWS, strict=True)
    narrow = pa.table({"d": lengths, "dst": pa.array(dst, pa.int8()), "src": src})
    for data in (ROWS, np.array(ROWS), narrow):
        assert graph(data, lengths=True).rows == ROWS
    assert graph([("a", "b", 0.5)], lengths=True).rows == [("a", "b", 0.5)]
    assert graph(narrow, options={"columns": "dst,src", "where": "d > 1"}).rows == [(1, 2), (7, 7)]


def test_numbered_columns_are_the_ends_and_the_length(graph):
    assert graph(pd.DataFrame(ROWS), lengths=True).rows == ROWS


def test_both_ends_get_one_type(graph, file):
    assert graph(file("src,dst\n7,007\n8,7\n")).ids == ["007", "7", "8"]
    assert graph(file("src,dst\n1.10,1.1\n")).ids == ["1.1", "1.10"]
    assert graph({"src": [1, 2], "dst": ["2", "b"]}).ids == ["1", "2", "b"]
    assert graph([(1, 2)], vertices={"id": ["x", "1"]}).ids == ["1", "2", "x"]


@pytest.mark.parametrize(
    "header", ["", "source,target\n", "node1,node2\n", "u,v\n", "Friends,\n,\nsrc,dst\n"]
)
def test_a_header_over_text_is_told_by_its_names(graph, file, header):
    assert graph(file(header + "ann,bo\nbo,cy\n")).rows == [("ann", "bo"), ("bo", "cy")]


def test_a_first_edge_is_not_lost_to_a_header(graph, file):
    assert graph(file("x y\ny z\n")).rows == [("x", "y"), ("y", "z")]


def test_an_unusual_header_over_text_is_ambiguous(graph, refused, file):
    path = file("person,friend\nann,bo\nbo,cy\n")
    assert "line 1 is ambiguous" in refused(path)
    assert graph(path, options={"header": True}).ids == ["ann", "bo", "cy"]
    assert len(graph(file("ann,bob\nbob,cy\ncy,di\n")).rows) == 3


def test_a_length_is_no_strength(graph, refused):
    both = {"src": [1], "dst": [2], "votes": [9], "distance": [0.5]}
    assert graph(both).rows == [(1, 2)]
    assert graph(both, lengths=True).rows == [(1, 2, 0.5)]
    assert graph(both, strength="votes").rows == [(1, 2, 9)]
    similar = {"src": [1], "dst": [2], "similarity": [0.9]}
    assert "sounds like a strength" in refused(similar, lengths=True)
    assert graph(similar, lengths=True, options={"columns": "1,2,3"}).rows == [(1, 2, 0.9)]
    assert "no column for the edges' lengths" in refused([(1, 2)], lengths=True)
    assert "more than one column" in refused([(1, 2, 3, 4)], lengths=True)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (",3,1", "line 3, column 'src': the value is missing"),
        ("2,,1", "line 3, column 'dst': the value is missing"),
        ("2,3,", "line 3, column 'distance': the value is missing"),
        ("2,3,-1", "line 3, column 'distance': '-1' is not a number, 0 or more"),
        ("2,3,nan", "line 3, column 'distance': 'nan'"),
        ("2,3,far", "line 3, column 'distance': 'far'"),
    ],
)
def test_a_bad_row_is_named(refused, file, row, message):
    assert message in refused(file(f"src,dst,distance\n1,2,1\n{row}\n3,4,1\n"), lengths=True)


def test_other_faults(graph, refused, file):
    assert "is not an id" in refused(file("0.5 1.5\n2.5 0.5\n"))
    assert "row 1" in refused(np.array([[1, 2], [1.5, 3]]))
    assert "row 0" in refused([(1, 2, np.inf)], strength=3)
    assert graph([(1, 2, -1)], strength=3, signed=True).rows == [(1, 2, -1)]
    assert "meets --where" in refused(ROWS, options={"where": "x3 > 9"})
    assert "duplicate id 1" in refused(ROWS, vertices={"id": [1, 1]})
    assert "two columns" in refused({"src": [1]})


def test_a_vertex_table_adds_vertices_and_attributes(graph, file):
    found = graph(ROWS, vertices=file("name,id\nann,1\nzed,9\n"))
    assert found.given.attributes == ["name"]
    assert found.vertices == [(1, "ann"), (2, None), (7, None), (9, "zed")]
    assert graph(ROWS, vertices=file("3\n1\n", "g.v")).ids == [1, 2, 3, 7]


@pytest.mark.parametrize("header", ["src,dst,km\n", "from\tto\tdistance", "u v w\n# None yet.\n"])
def test_a_header_alone_is_a_graph_with_no_edge(graph, refused, file, header):
    found = graph(file(header), vertices=file("id\n10\n9\n", "v.csv"), lengths=True)
    assert (found.rows, found.ids) == ([], [9, 10])
    assert graph(file(header), vertices={"id": ["b", "a"]}).ids == ["a", "b"]
    assert "has no rows" in refused(file(header), lengths=True)


def test_groups_with_no_edge(file):
    vertices = {"id": [1, 2, 1], "day": [5, 5, 6]}
    found = ductda.graph.degrees(file("src,dst,day\n"), vertices=vertices, by="day")
    rows = sorted((row["day"], row["id"], row["degree"]) for row in found.to_pylist())
    assert rows == [(5, 1, 0), (5, 2, 0), (6, 1, 0)]


def test_dimacs(graph, refused, file):
    found = graph(file("c a path\np edge 4 2\ne 1 2\nc more\ne 2 3\n", "g.col"))
    assert (found.rows, found.ids) == ([(1, 2), (2, 3)], [1, 2, 3, 4])
    assert graph(file("p edge 3 0\n", "g.col")).ids == [1, 2, 3]
    assert "line 3, column 'dst': '5'" in refused(file("p edge 4 2\ne 1 2\ne 2 5\n", "g.col"))
    assert "line 1: expected 'p edge" in refused(file("e 1 2\n", "g.col"))
    with pytest.raises(LimitError):
        graph(file("p edge 99999999999 1\ne 1 2\n", "g.col"))


def test_mdplib(graph, refused, file):
    found = graph(file("3 2\n0 1 1.5\n0 2 0\n1 2 4\n"), lengths=True)
    assert found.rows == [(0, 1, 1.5), (0, 2, 0), (1, 2, 4)]
    assert "2 rows where its header calls for 3" in refused(file("3 2\n0 1 1.5\n0 2 0\n"))


def test_matrix_market(graph, file):
    content = "%%MatrixMarket matrix coordinate real {}\n% note\n4 4 2\n2 1 0.5\n3 3 1\n"
    found = graph(file(content.format("general"), "g.mtx"), lengths=True)
    assert (found.rows, found.ids) == ([(2, 1, 0.5), (3, 3, 1)], [1, 2, 3, 4])
    assert graph(file(content.format("symmetric"), "g.mtx")).rows == [(1, 2), (2, 1), (3, 3)]


@pytest.mark.parametrize("ids", [[5, 6, 7], [-(2**63), -33, 2**63 - 1], ["a", "b", "c"]])
def test_vertices_are_numbered_in_the_order_of_their_ids(graph, engine, ids):
    a, b, c = ids
    vertices, edges = number_edges(engine, graph([(c, a), (b, b)]).given)
    assert (vertices.count, vertices.first_id) == (3, 5 if a == 5 else None)
    assert sorted(engine.connection.sql(edges.text).fetchall()) == [(1, 1), (2, 0)]


def test_published_graphs(graph, reference):
    votes = graph(reference / "graphs/Wiki-Vote.txt")
    assert (len(votes.ids), len(votes.rows)) == (7115, 103_689)
    homer = graph(reference / "colouring/homer.col")
    assert (len(homer.ids), len(homer.rows)) == (561, 3258)
    assert len(graph(reference / "diversity/SOM-b_1_n100_m10.txt", lengths=True).rows) == 4950
