"""From any graph input to numbered vertices and merged edges. Every graph command starts here."""

import math
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from ductda.engine.base import Engine, Query, Relation, Table
from ductda.engine.failures import blamed_on_input
from ductda.errors import InputError
from ductda.geometry.distances import Distances, number_edges, read_geometry
from ductda.geometry.search.edges import plan_edges
from ductda.geometry.space import Space
from ductda.geometry.vertices import Vertices, describe_input, ids_view, renamed
from ductda.io.edge_lists import EdgeList, read_edge_list
from ductda.io.options import InputOptions
from ductda.io.points import bare_vertices
from ductda.options import DISTANCE, InputFile, Option
from ductda.runtime.result import Result
from ductda.runtime.run import Run
from ductda.tools.graph.stored import stored_analysis
from ductda.topology.budget import Budget
from ductda.topology.complex import EdgeCount, describe_graph, find_edges


@dataclass(frozen=True, kw_only=True)
class GraphOptions(InputOptions):
    """The graph."""

    eps: Annotated[
        float | None,
        Option("The input is points; join those at most this far apart.", DISTANCE),
    ] = None
    vertices: Annotated[
        InputFile, Option("A table of vertices: their attributes, and those with no edge.", "INPUT")
    ] = None
    vertex_where: Annotated[
        str | None,
        Option("Take only the vertices that meet this, and the edges among them.", "SQL"),
    ] = None
    by: Annotated[
        str | int | None, Option("Analyse each group of this column separately.", "COLUMN")
    ] = None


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
        """src, dst and perhaps value: each edge once and no loop; src < dst if undirected."""
        merged = self.engine.sql(
            "graph/input/4_merge", edges=self.listed, directed=self.directed, merge=self.merge
        )
        with self.run.phase("merge"):
            table = self.engine.store("merged", self.listed if self.is_merged else merged)
        self._edge_count = table.rows
        return table

    def statistics(self, rows: Relation, column: str) -> dict[str, Any]:
        """The mean and the greatest value of a column."""
        return self.engine.row(
            self.engine.sql("graph/result/statistics", rows=rows, measure=column)
        )

    def both_ways(self) -> Query:
        """Each of `edges`, and its reverse."""
        return self.engine.sql("graph/input/5_both_ways", edges=self.edges(), valued=self.merge)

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
) -> Graph:
    """Reads an edge list, an adjacency matrix, a stored analysis, or points to join.

    An edge's value is its length with `lengths`, or the column `strength`, which `signed` allows to
    be negative.
    """
    # A networkx graph iterates over its nodes, which would pass for edges if they were pairs.
    if type(data).__module__.startswith("networkx."):
        raise InputError(
            "a networkx object is no table; give networkx.to_pandas_edgelist(G), "
            "and vertices=list(G) for the nodes with no edge"
        )
    with stored_analysis(run, data, options) as stored:
        if stored:
            data = stored.edges
            options = replace(options, vertices=stored.points, by=stored.group_column)
        elif options.eps is not None or options.kind not in (None, "edges", "adjacency"):
            return _neighbour_graph(run, data, options, directed, lengths, strength)
        with run.phase("read"):
            given = read_edge_list(
                run.engine,
                data,
                options,
                options.by,
                lengths=lengths,
                strength=strength,
                vertices=options.vertices,
                signed=signed,
            )
    with run.phase("read"):
        return _listed_graph(
            run, given, options, directed, lengths, bool(stored and stored.is_here)
        )


def _neighbour_graph(
    run: Run, data: Any, options: GraphOptions, directed: bool, lengths: bool, strength: object
) -> Graph:
    for flag, value in (
        ("directed", directed or None),
        ("weight", strength),
        ("vertices", options.vertices),
        ("vertex-where", options.vertex_where),
    ):
        if value is not None:
            raise InputError(f"--{flag} is for an edge list, not a neighbour graph; leave it out")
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
    is_dense = isinstance(space, Distances) and space.is_dense
    if options.kind == "matrix" and options.eps is None and is_dense:
        _check_has_no_zeros(engine, edges, vertices.source)
    names = space.column_names if isinstance(space, Space) else []
    return Graph(
        run,
        vertices,
        directed=False,
        listed=engine.sql("graph/input/3_neighbours", edges=edges, lengths=lengths),
        merge="min" if lengths else None,
        attributes={f"x{at}": name for at, name in enumerate(names, start=1)},
        read_as=describe_graph(engine, vertices, edges) + search.described,
        is_merged=True,
    )


def _check_has_no_zeros(engine: Engine, edges: Table, source: str) -> None:
    """Read as distances, the zeros of an adjacency matrix would join the vertices that it parts."""
    if engine.rows(engine.sql("graph/input/3_zero_length", edges=edges)):
        raise InputError(
            f"{source} has zeros off its diagonal; give --kind adjacency if they "
            "mean no edge, or --eps (inf for all pairs) if they are distances"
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
    read_as = describe_input(run, vertices, views, directed=directed, **facts)
    of_strengths = "max" if given.is_matrix else "sum"
    merge = "min" if lengths else of_strengths if len(given.columns) > 2 else None
    return Graph(
        run, vertices, directed, listed, merge, attributes, read_as, has_lengths=given.has_lengths
    )


def _induced(engine: Engine, given: EdgeList, names: dict[str, str], where: str) -> EdgeList:
    points = given.vertices
    shape = {"grouped": points.group_column is not None}
    with blamed_on_input(f"cannot use --vertex-where {where!r}"):
        query = engine.sql(
            "graph/input/1_chosen_vertices", vertices=points.table, names=names, where=where
        )
        chosen = engine.store("chosen", query)
    if not chosen.rows:
        raise InputError(f"no vertex meets --vertex-where {where!r}; widen the condition")
    among = engine.sql("graph/input/2_edges_among", edges=given.table, vertices=chosen, **shape)
    edges = engine.store("induced", among)
    engine.drop(given.table)
    text_ids = points.id_range is None
    vertices = bare_vertices(engine, chosen, points.source, text_ids, points.group_column)
    return replace(given, table=edges, vertices=vertices)
