"""Keeps raising quick on a graph with hubs.

Raising pairs a vertex's lower neighbours with its higher ones, which is quadratic at a hub in the
middle of the order. Numbered by degree, no vertex has more than sqrt(2 * edges) higher neighbours.
"""

from dataclasses import replace

from ductda.engine.base import Engine, Relation, Table
from ductda.geometry.distances import Distances
from ductda.geometry.search.edges import plan_edges
from ductda.runtime.result import Result
from ductda.runtime.run import Run
from ductda.topology.filtration import FlagFiltration

# Renumbering costs joins and a sort of each result row, so it must save more than that.
_PAIRS_PER_EDGE = 64
_LEAST_GAIN = 2


def with_hubs_last(run: Run, filtration: FlagFiltration) -> FlagFiltration:
    """The same graph, numbered by degree if that pays. Only for raising: groups are then mixed."""
    engine, vertices, search = run.engine, filtration.vertices, filtration.search
    with run.phase("edges"):
        edges = engine.store("edges", search.edges)
        degrees, pairs = _degrees(engine, edges, vertices.table)
        if pairs <= _PAIRS_PER_EDGE * edges.rows:
            return filtration
        places = engine.rank("places", degrees, ["degree", "vertex"], "place")
        trial = engine.sql("distances/5_renumber_edges", edges=edges, places=places)
        if pairs <= _LEAST_GAIN * _degrees(engine, trial, vertices.table)[1]:
            return filtration
        places = engine.keep_input("places", places)
        query = engine.sql("distances/5_renumber_vertices", vertices=vertices, places=places)
        table = engine.keep("by_degree", query)
        engine.drop(edges)
    vertices = replace(vertices, table=table, first_id=None, in_id_order=False)
    renumbered = engine.sql("distances/5_renumber_edges", edges=search.edges, places=places)
    search = plan_edges(run, Distances(vertices, renumbered, edges.rows, Result()), filtration.eps)
    return replace(filtration, vertices=vertices, search=search)


def _degrees(engine: Engine, edges: Relation, vertices: Relation) -> tuple[Table, float]:
    upward = engine.sql("graph/input/3_neighbours", edges=edges, lengths=False)
    query = engine.sql("graph/degrees/1_count", edges=upward, members=vertices)
    degrees = engine.store("degrees", query)
    return degrees, engine.row(engine.sql("distances/3_work", degrees=degrees))["pairs"]
