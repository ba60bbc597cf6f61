"""Builds the complex dimension by dimension, each only after its forecast fits."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count, islice

from ductda.engine import deferred
from ductda.engine.base import Engine, Query, Relation, Table
from ductda.geometry.search.edges import EdgeSearch
from ductda.geometry.search.grid_join import GridEdges
from ductda.geometry.vertices import Vertices
from ductda.runtime.result import Result, Summary
from ductda.runtime.run import Run
from ductda.topology.budget import Budget
from ductda.topology.filtration import CellFiltration, FlagFiltration
from ductda.topology.forecast import Forecast, estimate_counts, estimate_edges, up_to
from ductda.topology.raising import raise_to, vertex_columns

# Past this many candidates the edges take long enough that a refusal should not wait for them.
_SLOW_CANDIDATES = 1e8
# Thinning can be far off in the higher dimensions, where a few dense spots make most simplices.
_THINNING_DOUBT = 8


class EdgeCount(Summary):
    edges: int


def check_edges(run: Run, search: EdgeSearch, budget: Budget) -> None:
    """Refuse before finding the edges if they, or clearly the complex on them, will not fit."""
    engine, known = run.engine, [search.vertices.count]
    if deferred.has_kept(engine, "edges", search.edges):
        return
    with run.phase("forecast"):
        if not budget.fits([*known, search.candidates]):
            budget.check(known, [estimate_edges(engine, search)])
        if budget.max_dim != 1 and search.candidates > _SLOW_CANDIDATES:
            expected = estimate_counts(engine, search, budget.max_dim, thinned=True)
            budget.check(known, expected, doubt=_THINNING_DOUBT)


def find_edges(run: Run, search: EdgeSearch, budget: Budget) -> Table:
    check_edges(run, search, budget)
    with run.phase("edges"):
        return deferred.keep(run.engine, "edges", search.edges)


def build(
    run: Run, filtration: FlagFiltration | CellFiltration, budget: Budget, *, keep_top: bool
) -> Sequence[Relation]:
    """The simplices of each dimension from 1 up to `budget.max_dim`, or until one is empty.

    Without `keep_top`, dimension `max_dim` may come back as a query that has not run yet, so that
    its rows can go straight to where they are wanted.
    """
    engine, search, max_dim = run.engine, filtration.search, budget.max_dim
    filter_cliques = filtration.filter_cliques
    if max_dim == 0:
        return []
    if max_dim == 1 and not keep_top:
        check_edges(run, search, budget)
        with run.phase("edges"):
            return [deferred.made(search.edges)]
    if max_dim != 1 and isinstance(search.edges, GridEdges):
        search = replace(search, edges=search.edges.for_raising())
    levels = [find_edges(run, search, budget)]
    forecast = None
    for dim in islice(count(2), None if max_dim is None else max_dim - 1):
        faces = levels[-1]
        if not faces.rows:
            break
        query = raise_to(engine, dim, faces, levels[0], search.vertices.count)
        if not engine.has_kept(f"dim_{dim}", query):
            with run.phase("forecast"):
                forecast = forecast or Forecast(engine, levels[0])
                known = [search.vertices.count, *(level.rows for level in levels)]
                bounds = up_to(max_dim, dim - 1, forecast.bounds_above(dim - 1))
                if not budget.fits([*known, *bounds], built=dim):
                    estimates = forecast.estimates_above(dim - 1, faces)
                    budget.check(known, up_to(max_dim, dim - 1, estimates))
        with run.phase(phase_name(dim)):
            found = filter_cliques(query, levels) if filter_cliques else query
            if dim == max_dim and not keep_top:
                return [*levels, found]
            levels.append(found if isinstance(found, Table) else engine.keep(f"dim_{dim}", found))
    return levels


def keep_parts(engine: Engine, phase: str, parts: Sequence[Table]) -> Table:
    """Uploaded tables as one kept table."""
    whole = parts[0]
    if len(parts) > 1:
        whole = engine.store(phase, engine.sql("output/union", parts=parts))
        for part in parts:
            engine.drop(part)
    return engine.keep_input(phase, whole)


def phase_name(dim: int) -> str:
    return "edges" if dim == 1 else f"dimension {dim}"


def describe_graph(engine: Engine, vertices: Vertices, edges: Table) -> Result:
    return Result([EdgeCount(edges.rows)], {"edges": edge_ids(engine, vertices, edges)})


def edge_ids(engine: Engine, vertices: Vertices, edges: Relation) -> Query:
    file = "against/3_edge_ids" if vertices.sides else "rips/7_edge_ids"
    return engine.for_each_row(edges, lambda part: engine.sql(file, edges=part, vertices=vertices))


def simplex_ids(engine: Engine, vertices: Vertices, dim: int, simplices: Relation) -> Query:
    names = {"vertices": vertices, "columns": vertex_columns(dim)}
    return engine.for_each_row(
        simplices, lambda part: engine.sql("rips/7_simplex_ids", simplices=part, **names)
    )
