"""From any graph input to numbered vertices and merged edges. Every graph command starts here."""

import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from ductda.engine.base import Engine, Query, Relation, Table
from ductda.engine.failures import blamed_on_input
from ductda.errors import InputError
from ductda.geometry.distances import Distances, number_edges, read_geometry
from ductda.geometry.search.edges import plan_edges
from ductda.geometry.space import Space
from ductda.geometry.vertices import InputSummary, Vertices, describe_input, ids_view, renamed
from ductda.io.edge_lists import EdgeList, read_edge_list
from ductda.io.options import InputOptions
from ductda.io.points import bare_vertices
from ductda.options import DISTANCE, By, InputFile, Option, flag
from ductda.runtime.result import Result
from ductda.runtime.run import Run
from ductda.tools.graph.stored import StoredGraph, stored_graph
from ductda.topology.budget import Budget
from ductda.topology.complex import EdgeCount, describe_graph, find_edges


@dataclass(frozen=True, kw_only=True)
class GraphOptions(InputOptions):
    """The graph."""

    eps: Annotated[
        float | None, Option("The input is points; join those at most this far apart.", DISTANCE)
    ] = None
    vertices: Annotated[
        InputFile, Option("A table of vertices: their attributes, and those with no edge.", "INPUT")
    ] = None
    vertex_where: Annotated[
        str | None, Option("Take only the vertices that meet this condition.", "SQL")
    ] = None
    by: By = None


class GraphInput(InputSummary):
    noun = "vertices"


@dataclass
class Graph:
    """Vertices 0, 1, ... in the order of (group, id). No edge joins two groups."""

    run: Run
    vertices: Vertices
    directed: bool
    listed: Query
    """src, dst, and value if `merge` is set: the rows as given, with their loops and repeats."""
    merge: str | None
    """The aggregate that makes one value of a repeated edge's; None if edges have no value."""
    attributes: dict[str, str]
    """The user's name for each further column of `vertices.table`."""
    read_as: Result = field(default_factory=Result)
    is_merged: bool = False
    """Whether `listed` is known to be as `edges` would make it."""
    has_lengths: bool = True
    """Whether the input gives what may be lengths, even if they were not asked for."""
    is_laid_out: bool = False
    """Whether `listed` is in an order that the user chose with --partition."""
    multigraph: bool = False
    """Whether loops and repeated edges count."""
    is_matrix: bool = False
    """Whether an edge and its reverse in `listed` are the two halves of a matrix."""
    properties: dict[str, str] = field(default_factory=dict)
    """The user's name for each further column of `listed`."""
    edge_columns: Sequence[str] = ("distance",)
    """The names of all the columns that could have been kept as properties."""
    _edge_count: int | None = None

    @property
    def described(self) -> Result:
        """Gives the number of edges only if they had to be merged anyway."""
        counted = [] if self._edge_count is None else [EdgeCount(self._edge_count)]
        return self.read_as + Result(counted)

    @property
    def engine(self) -> Engine:
        return self.run.engine

    @property
    def members(self) -> Query:
        """vertex and group_number, which is 0 if there are no groups."""
        return self.engine.sql("graph/input/6_members", vertices=self.vertices)

    def edges(self) -> Table:
        """src, dst, perhaps value, and the properties; src <= dst if undirected.

        Only a multigraph has loops, or an edge twice with the same properties.
        """
        merged = self.engine.sql(
            "graph/input/4_merge",
            edges=self.listed,
            directed=self.directed,
            merge=self.merge,
            properties=list(self.properties),
            keeps_loops=self.multigraph,
            keeps_repeats=self.multigraph and not self.is_matrix,
        )
        with self.run.phase("merge"):
            table = self.engine.store("merged", self.listed if self.is_merged else merged)
        self._edge_count = table.rows
        return table

    def statistics(self, rows: Relation, column: str) -> dict[str, Any]:
        """The mean and the greatest value of a column."""
        query = self.engine.sql("graph/result/statistics", rows=rows, measure=column)
        return self.engine.row(query)

    def summing_by_vertex(self) -> AbstractContextManager[None]:
        """DuckDB then keeps the sums of up to 2^20 vertices in an array, and hashes nothing."""
        return self.engine.local.database.settings(perfect_ht_threshold=20)

    def both_ways(self) -> Query:
        """Each of `edges`, and its reverse. A loop thus comes twice."""
        carried = {"valued": self.merge, "properties": list(self.properties)}
        return self.engine.sql("graph/input/5_both_ways", edges=self.edges(), **carried)

    def arcs(self) -> Table | Query:
        """The steps that a walk may take."""
        return self.edges() if self.directed else self.both_ways()


def read_graph(
    run: Run,
    data: Any,
    options: GraphOptions,
    *,
    directed: bool = False,
    lengths: bool = False,
    strength: str | int | None = None,
    signed: bool = False,
    multigraph: bool = False,
    is_property: Callable[[str], bool] | None = None,
) -> Graph:
    """Reads an edge list, an adjacency matrix, a stored analysis, or points to join.

    An edge's value is its length with `lengths`, or the column `strength`, which `signed` allows to
    be negative. The edges keep the columns whose names `is_property` accepts.
    """
    # A networkx graph iterates over its nodes, which would pass for edges if they were pairs.
    if type(data).__module__.startswith("networkx."):
        raise InputError(
            "a networkx object is no table; give networkx.to_pandas_edgelist(G), "
            "and vertices=list(G) for the nodes with no edge"
        )
    values: dict[str, Any] = {"lengths": lengths, "strength": strength, "signed": signed}
    values["is_property"] = is_property
    with stored_graph(run, data) as stored:
        if stored:
            options = _for_stored(stored, options)
        elif options.eps is not None or options.kind not in (None, "edges", "adjacency"):
            _refuse_for_neighbours(
                directed=directed or None, weight=strength, multigraph=multigraph or None
            )
            return _neighbour_graph(run, data, options, lengths, is_property)
        with run.phase("read"):
            rows, listing = stored.edges if stored else data, options.vertices
            given = read_edge_list(
                run.engine, rows, options, options.by, vertices=listing, **values
            )
    if stored:
        given = replace(given, vertices=replace(given.vertices, source=str(data)))
    with run.phase("read"):
        is_here = bool(stored and stored.is_here)
        graph = _listed_graph(run, given, options, directed, lengths, is_here)
    return replace(graph, multigraph=multigraph)


def _for_stored(stored: StoredGraph, options: GraphOptions) -> GraphOptions:
    if options.eps is not None:
        raise InputError(
            "a stored analysis has its eps; take its shorter edges with --where 'distance <= ...'"
        )
    if options.by not in (None, stored.group_column):
        raise InputError("a stored analysis has its groups; leave out --by")
    vertices = stored.points if options.vertices is None else options.vertices
    return replace(options, vertices=vertices, by=stored.group_column)


def _refuse_for_neighbours(**given: object) -> None:
    for name in (flag(name) for name, value in given.items() if value is not None):
        raise InputError(f"{name} is for an edge list, not a neighbour graph; leave it out")


def _neighbour_graph(
    run: Run,
    data: Any,
    options: GraphOptions,
    lengths: bool,
    is_property: Callable[[str], bool] | None,
) -> Graph:
    _refuse_for_neighbours(vertices=options.vertices, vertex_where=options.vertex_where)
    if options.kind == "adjacency":
        raise InputError(
            "--eps does not apply to --kind adjacency; choose edges with --where 'weight <= ...'"
        )
    if options.eps is None and not options.gives_distances:
        raise InputError("--eps is needed: give the largest distance at which points are joined")
    engine, eps = run.engine, math.inf if options.eps is None else options.eps
    space = read_geometry(run, data, options, options.by, eps)
    search, vertices = plan_edges(run, space, eps), space.vertices
    edges = find_edges(run, search, Budget(run, vertices, 1, "a smaller --eps"))
    # Read as distances, the zeros of an adjacency matrix would join the vertices that it parts.
    is_whole = isinstance(space, Distances) and space.is_dense and options.eps is None
    zeros = engine.sql("graph/input/3_zero_length", edges=edges)
    if options.kind == "matrix" and is_whole and engine.rows(zeros):
        raise InputError(
            f"{vertices.source} has zeros off its diagonal; give --kind adjacency if they "
            "mean no edge, or --eps (inf for all pairs) if they are distances"
        )
    names = space.column_names if isinstance(space, Space) else []
    attributes = {f"x{at}": name for at, name in enumerate(names, start=1)}
    properties = {"e1": "distance"} if is_property and is_property("distance") else {}
    listed = engine.sql(
        "graph/input/3_neighbours", edges=edges, lengths=lengths, properties=list(properties)
    )
    merge, read_as = "min" if lengths else None, describe_graph(engine, vertices, edges)
    read_as = search.described + read_as
    return Graph(
        run,
        vertices,
        False,
        listed,
        merge,
        attributes,
        read_as,
        is_merged=True,
        properties=properties,
    )


def _listed_graph(
    run: Run, given: EdgeList, options: GraphOptions, directed: bool, lengths: bool, is_here: bool
) -> Graph:
    """`is_here`: the graph is that of the views `points` and `edges`, which must stay."""
    engine = run.engine
    attributes = {f"a{at}": name for at, name in enumerate(given.attributes, start=1)}
    group = {} if given.vertices.group_column is None else {"grp": given.vertices.group_column}
    if options.vertex_where is not None:
        given = _induced(engine, given, group | {"id": "id"} | attributes, options.vertex_where)
    views = {}
    if run.keeps_result:
        # Without the values, so that results with and without weights stay side by side.
        ends = renamed(engine, given.table, {column: column for column in ("src", "dst", *group)})
        kept = engine.keep_input("edge_list", engine.store("ends", ends))
        views["graph_edges"] = renamed(engine, kept, group | {"src": "src", "dst": "dst"})
    vertices, listed = number_edges(engine, given)
    if is_here:
        views["graph_vertices"] = ids_view(engine, vertices)
    else:
        views["points"] = ids_view(engine, vertices, attributes)
    facts = {"columns": given.columns, "left_out": given.left_out, "listed_edges": given.table.rows}
    read_as = describe_input(run, vertices, views, GraphInput, directed=directed, **facts)
    of_strengths = "max" if given.is_matrix else "sum"
    merge = "min" if lengths else of_strengths if len(given.columns) > 2 else None
    return Graph(
        run,
        vertices,
        directed,
        listed,
        merge,
        attributes,
        read_as,
        has_lengths=given.has_lengths,
        is_matrix=given.is_matrix,
        properties=given.properties,
        edge_columns=[
            *dict.fromkeys([*given.columns, *given.properties.values(), *given.left_out])
        ],
    )


def _induced(engine: Engine, given: EdgeList, names: dict[str, str], where: str) -> EdgeList:
    points = given.vertices
    with blamed_on_input(f"cannot use --vertex-where {where!r}"):
        condition = {"vertices": points.table, "names": names, "where": where}
        chosen = engine.store("chosen", engine.sql("graph/input/1_chosen_vertices", **condition))
    if not chosen.rows:
        raise InputError(f"no vertex meets --vertex-where {where!r}; widen the condition")
    values = {"edges": given.table, "vertices": chosen, "grouped": points.group_column is not None}
    edges = engine.store("induced", engine.sql("graph/input/2_edges_among", **values))
    engine.drop(given.table)
    text_ids = points.id_range is None
    vertices = bare_vertices(engine, chosen, points.source, text_ids, points.group_column)
    return replace(given, table=edges, vertices=vertices)
