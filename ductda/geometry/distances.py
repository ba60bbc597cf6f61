"""Edges whose lengths the user gives, as a matrix or as a list."""

import math
import sys
from typing import Any, NamedTuple

from ductda.engine.base import Query
from ductda.errors import InputError
from ductda.geometry.edge_lists import number_edges
from ductda.geometry.vertices import Vertices, number_vertices, points_as_given
from ductda.io.edge_lists import read_edge_list
from ductda.io.matrices.reader import read_matrix
from ductda.io.options import InputOptions
from ductda.options import check_distance
from ductda.runtime.run import Run


class GivenEdges(NamedTuple):
    vertices: Vertices
    edges: Query
    """Columns: v0 < v1, filtration."""
    at_most: int


def read_given(
    run: Run,
    data: Any,
    eps: float | None,
    reading: InputOptions,
    by: str | int | None,
    until_cone: bool,
) -> GivenEdges:
    engine = run.engine
    eps = math.inf if eps is None else check_distance("eps", eps)
    described: dict[str, Any]
    with run.phase("read"):
        if reading.kind != "edges":
            if by is not None:
                raise InputError(f"--by does not apply to --kind {reading.kind}; leave it out")
            matrix = read_matrix(engine, data, reading, eps, until_cone=until_cone)
            points, rows = matrix.vertices, matrix.table.rows
            vertices = number_vertices(engine, points)
            run.input_is_read()  # The entries that are kept depend on eps.
            edges = engine.sql("output/all_rows", rows=engine.keep_input("entries", matrix.table))
            described = {"layout": matrix.layout, "labelled": matrix.is_labelled}
        else:
            listed = read_edge_list(engine, data, reading, by, lengths=True)
            points, rows = listed.vertices, listed.table.rows
            vertices, numbered = number_edges(engine, listed)
            longest = min(eps, sys.float_info.max)
            edges = engine.sql("distances/1_merge", edges=numbered, longest=longest)
            described = {"columns": listed.columns, "left_out": listed.left_out}
    run.view("points", points_as_given(engine, points, vertices))
    run.summary.update(input=points.source, kind=reading.kind, points=vertices.count)
    if by is not None:
        run.summary.update(by=vertices.group_column, groups=vertices.group_count)
    run.summary.update(described, eps=eps)
    return GivenEdges(vertices, edges, rows)
