"""Distances that the user gives, as a matrix or as a list of edges, in place of points."""

import math
import sys
from dataclasses import dataclass
from typing import Any

from ductda.engine.base import Engine, Query
from ductda.errors import InputError
from ductda.geometry.preparing import read_space
from ductda.geometry.space import Space
from ductda.geometry.vertices import Vertices, describe_input, ids_view, number_vertices
from ductda.io.edge_lists import EdgeList, read_edge_list
from ductda.io.matrices.reader import read_matrix
from ductda.io.options import InputOptions
from ductda.runtime.result import Result
from ductda.runtime.run import Run


@dataclass(frozen=True)
class Distances:
    vertices: Vertices
    edges: Query
    """Columns: v0 < v1, filtration."""
    most_edges: int
    described: Result
    is_dense: bool = False
    """Whether it is a matrix with an entry for every pair."""


def read_geometry(
    run: Run,
    data: Any,
    reading: InputOptions,
    by: str | int | None = None,
    eps: float = math.inf,
    stop_at_enclosing_radius: bool = False,
) -> Space | Distances:
    """Points, or given distances up to eps. Those past the enclosing radius change no bar."""
    if not reading.gives_distances:
        return read_space(run, data, reading, by)
    if reading.kind == "grid":
        raise InputError("--kind grid has no distances; only `ductda barcode` takes it")
    with run.phase("read"):
        if reading.kind == "edges":
            return _read_edges(run, data, reading, by, eps)
        if by is not None:
            raise InputError(f"--by does not apply to --kind {reading.kind}; leave it out")
        return _read_matrix(run, data, reading, eps, stop_at_enclosing_radius and eps == math.inf)


def _read_matrix(
    run: Run, data: Any, reading: InputOptions, eps: float, stop_at_enclosing_radius: bool
) -> Distances:
    engine = run.engine
    matrix = read_matrix(
        engine, data, reading, eps, stop_at_enclosing_radius=stop_at_enclosing_radius
    )
    vertices = number_vertices(engine, matrix.vertices)
    facts: dict[str, Any] = {
        "kind": reading.kind,
        "layout": matrix.layout,
        "labelled": matrix.is_labelled,
    }
    # Before the entries are kept, since those depend on eps.
    described = describe_input(run, vertices, {"points": ids_view(engine, vertices)}, **facts)
    edges = engine.sql("output/all_rows", rows=engine.keep_input("entries", matrix.table))
    return Distances(vertices, edges, matrix.table.rows, described, matrix.layout != "sparse")


def _read_edges(
    run: Run, data: Any, reading: InputOptions, by: str | int | None, eps: float
) -> Distances:
    engine = run.engine
    listed = read_edge_list(engine, data, reading, by, lengths=True)
    vertices, numbered = number_edges(engine, listed)
    edges = engine.sql("distances/1_merge", edges=numbered, longest=min(eps, sys.float_info.max))
    return Distances(vertices, edges, listed.table.rows, describe_edges(run, vertices, listed))


def describe_edges(run: Run, vertices: Vertices, listed: EdgeList) -> Result:
    facts: dict[str, Any] = {
        "kind": "edges",
        "columns": listed.columns,
        "left_out": listed.left_out,
    }
    return describe_input(run, vertices, {"points": ids_view(run.engine, vertices)}, **facts)


def number_edges(engine: Engine, given: EdgeList) -> tuple[Vertices, Query]:
    """The vertices, and each row of the list as the INTs src and dst, and its value if any.

    The query has not run yet. It reads only kept input, so phases built on it may be kept.
    """
    vertices = number_vertices(engine, given.vertices)
    edges = engine.keep_input("edge_list", given.table)
    carried = {"has_value": len(given.columns) > 2, "properties": list(given.properties)}
    return vertices, engine.sql("edge_list/6_numbered", edges=edges, vertices=vertices, **carried)
