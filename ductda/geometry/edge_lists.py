"""Numbers the vertices of an edge list, as those of points are."""

from ductda.engine.base import Engine, Query
from ductda.geometry.vertices import Vertices, number_vertices
from ductda.io.edge_lists import EdgeList


def number_edges(engine: Engine, given: EdgeList) -> tuple[Vertices, Query]:
    """The vertices, and each row of the list as the INTs src and dst, and its value if any.

    The query has not run yet. It reads only kept input, so phases built on it may be kept.
    """
    vertices = number_vertices(engine, given.vertices)
    edges = engine.keep_input("edge_list", given.table)
    has_value = len(given.columns) > 2
    return vertices, engine.sql(
        "edge_list/6_numbered", edges=edges, vertices=vertices, has_value=has_value
    )
