"""The complex, the graph and the colouring at one distance."""

from functools import partial

from ductda.engine.base import Query, Relation, Table
from ductda.geometry.vertices import Vertices, in_ids
from ductda.runtime.result import Result, Summary
from ductda.runtime.run import Run
from ductda.tools.colouring.conflicts import ConflictTables
from ductda.tools.colouring.solving import SearchOptions, solve
from ductda.tools.graph.components import weak_components
from ductda.tools.graph.input import Graph
from ductda.tools.graph.triangles import count_degrees
from ductda.topology.complex import edge_ids, simplex_ids
from ductda.topology.forecast import Forecast
from ductda.topology.listing import SimplexCounts
from ductda.topology.raising import raise_to

MOST_TRIANGLES = 20_000_000


class GraphSummary(Summary):
    is_detail = True
    mean_degree: float
    greatest_degree: int
    components: int
    largest_component: int
    colours: int
    lower_bound: int
    optimal: bool
    forecast_triangles: int | None = None


def build_structure(run: Run, vertices: Vertices, edges: Table, seed: int) -> Result:
    engine = run.engine
    with run.phase("complex"):
        counts, simplices, expected = _build_complex(run, vertices, edges)
    listed = engine.sql("graph/input/3_neighbours", edges=edges, lengths=False)
    graph = Graph(run, vertices, False, listed, merge=None, attributes={}, is_merged=True)
    with run.phase("graph"):
        degrees = engine.keep_input(
            "degrees", engine.store("degrees", count_degrees(graph, listed))
        )
        degree = graph.statistics(degrees, "degree")
        labels, _ = weak_components(graph, engine.store("merged", listed))
        labels = engine.keep_input("components", labels)
        sizes = engine.store("sizes", engine.sql("graph/result/class_sizes", labels=labels))
        pieces = engine.fetch(engine.sql("report/4_pieces", sizes=sizes))
    conflicts = ConflictTables(vertices, listed, are_holdings=False, is_small_graph=True)
    found = solve(run, conflicts, SearchOptions(seed=seed), False, None)
    summary = GraphSummary(
        degree["mean"],
        degree["greatest"],
        sizes.rows,
        pieces["size"][0].as_py(),
        found.colours,
        found.lower_bound,
        found.is_optimal,
        expected,
    )
    named, by_id = partial(in_ids, engine, vertices), {"vertex": "id"}
    views = {
        "edges": edge_ids(engine, vertices, edges),
        "simplices": simplices,
        "degrees": named(degrees, by_id, ["degree"]),
        "components": named(labels, by_id | {"label": "component"}, []),
        "colours": named(found.table, by_id, ["colour"]),
    }
    return Result([summary, SimplexCounts(counts)], views)


def _build_complex(
    run: Run, vertices: Vertices, edges: Table
) -> tuple[list[int], Query, int | None]:
    """The counts and rows up to dimension 2; or up to 1, and the forecast of too many triangles."""
    engine = run.engine
    levels: list[Relation] = [engine.sql("rips/7_vertex_simplices", vertices=vertices.table), edges]
    counts = [vertices.count, edges.rows]
    expected = next(Forecast(engine, edges).estimates_above(1, edges), 0) if edges.rows else 0
    if expected <= MOST_TRIANGLES:
        triangles = raise_to(engine, 2, edges, edges, vertices.count)
        if run.keeps_result:
            levels.append(kept := engine.keep("dim_2", triangles))
            counts.append(kept.rows)
        else:
            counts.append(engine.count(triangles))
    rows = [simplex_ids(engine, vertices, dim, level) for dim, level in enumerate(levels)]
    forecast = round(expected) if expected > MOST_TRIANGLES else None
    return counts, engine.sql("output/union", parts=rows), forecast
