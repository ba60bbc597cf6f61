"""The complex, the graph and the colouring at one distance."""

from dataclasses import dataclass

import pyarrow as pa

from ductda.commands.complexes import edge_ids, simplex_ids
from ductda.commands.graph.results import VERTEX, in_ids, statistics
from ductda.engine.base import Relation, Table
from ductda.engine.columns import numpy_values
from ductda.geometry.vertices import Vertices
from ductda.runtime.run import Run
from ductda.tools.colouring.conflicts import Conflicts
from ductda.tools.colouring.solving import SearchOptions, solve
from ductda.tools.graph.components import weak_components
from ductda.tools.graph.input import Graph
from ductda.tools.graph.triangles import count_degrees
from ductda.topology.forecast import Forecast
from ductda.topology.raising import raise_to

MOST_TRIANGLES = 20_000_000
# A main piece has at least so many points, and this share of those in the largest.
_LEAST_MAIN_SIZE, _LEAST_MAIN_SHARE = 3, 0.04


@dataclass(frozen=True)
class Structure:
    labels: Table
    """Columns: vertex, label."""
    colours: Table
    """Columns: vertex, colour."""
    pieces: pa.Table
    """The label and size of each component, the largest first."""

    @property
    def main_pieces(self) -> list[int]:
        """The sizes of those that are more than a few stray points."""
        sizes = numpy_values(self.pieces["size"])
        return list(sizes[sizes >= max(_LEAST_MAIN_SIZE, _LEAST_MAIN_SHARE * sizes[0])].tolist())


def build_structure(run: Run, vertices: Vertices, edges: Table, seed: int) -> Structure:
    """Names a view for each result, and describes it in the summary."""
    engine = run.engine
    with run.phase("complex"):
        _build_complex(run, vertices, edges)
    listed = engine.sql("graph/input/3_neighbours", edges=edges, lengths=False)
    graph = Graph(run, vertices, False, listed, merge=None, attributes={}, is_merged=True)
    with run.phase("graph"):
        degrees = engine.store("degrees", count_degrees(graph, listed))
        degree = statistics(graph, degrees, "degree")
        run.view(
            "degrees", in_ids(graph, engine.keep_input("degrees", degrees), VERTEX, ["degree"])
        )
        labels, _ = weak_components(graph, engine.store("merged", listed))
        labels = engine.keep_input("components", labels)
        run.view("components", in_ids(graph, labels, VERTEX | {"label": "component"}, []))
        sizes = engine.store("sizes", engine.sql("graph/result/class_sizes", labels=labels))
        pieces = engine.fetch(engine.sql("report/4_pieces", sizes=sizes))
    conflicts = Conflicts(vertices, listed, are_holdings=False, is_small_graph=True)
    colours, totals = solve(run, conflicts, SearchOptions(seed=seed), False, None)
    run.view("colours", in_ids(graph, colours, VERTEX, ["colour"]))
    run.summary.update(
        mean_degree=degree["mean"],
        greatest_degree=degree["greatest"],
        components=sizes.rows,
        largest_component=pieces["size"][0].as_py(),
        colours=totals["colours"],
        lower_bound=totals["lower_bound"],
        optimal=not totals["unproved"],
    )
    return Structure(labels, colours, pieces)


def _build_complex(run: Run, vertices: Vertices, edges: Table) -> None:
    """To dimension 2, or to 1 if there would be too many triangles."""
    engine = run.engine
    levels: list[Relation] = [engine.sql("rips/7_vertex_simplices", vertices=vertices.table), edges]
    counts = [vertices.count, edges.rows]
    expected = next(Forecast(engine, edges).estimates_above(1, edges), 0) if edges.rows else 0
    if expected > MOST_TRIANGLES:
        run.summary["forecast_triangles"] = round(expected)
    else:
        triangles = raise_to(engine, 2, edges, edges, vertices.count)
        if run.keeps_result:
            levels.append(kept := engine.keep("dim_2", triangles))
            counts.append(kept.rows)
        else:
            counts.append(engine.count(triangles))
    rows = [simplex_ids(engine, vertices, dim, level) for dim, level in enumerate(levels)]
    run.view("edges", edge_ids(engine, vertices, edges))
    run.view("simplices", engine.sql("output/union", parts=rows))
    run.summary["simplices"] = counts
