"""From any graph input to numbered vertices and merged edges. Every graph command starts here."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

from ductda.commands.complexes import edge_ids
from ductda.engine.base import Engine, Query, Table
from ductda.engine.failures import blamed_on_input
from ductda.errors import InputError
from ductda.geometry.edge_lists import number_edges
from ductda.geometry.search.edges import plan_edges
from ductda.geometry.vertices import Vertices
from ductda.io.edge_lists import EdgeList, read_edge_list
from ductda.io.options import By, InputOptions
from ductda.io.points import bare_vertices
from ductda.options import Help
from ductda.runtime.run import Run
from ductda.tools.graph.stored import stored_analysis
from ductda.topology.budget import Budget, SizeOptions
from ductda.topology.complex import find_edges


@dataclass(frozen=True, kw_only=True)
class GraphOptions(InputOptions):
    """Which graph the input stands for."""

    eps: Annotated[
        float | None,
        Help("The input is points; join those at most this far apart.", "DISTANCE", float),
    ] = None
    vertices: Annotated[
        Any, Help("A table of vertices: their attributes, and those with no edge.", "INPUT")
    ] = None
    vertex_where: Annotated[
        str | None, Help("Take only the vertices that meet this, and the edges among them.", "SQL")
    ] = None
    by: By = None


@dataclass(frozen=True)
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
    is_merged: bool = False
    """Whether `listed` is known to be as `edges` would make it."""
    has_lengths: bool = True
    """Whether the input gives what may be lengths, even if they were not asked for."""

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
        self.run.summary["edges"] = table.rows
        return table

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
    """Read the graph, describe it in the summary, and name the views that results rest on.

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
    search = plan_edges(run, data, options.eps, options, options.by)
    vertices = search.vertices
    budget = Budget(run, vertices, SizeOptions(), 1, None, "a smaller --eps", adjustable=False)
    edges = find_edges(run, search, budget)
    if options.kind == "matrix" and options.eps is None and run.summary["layout"] != "sparse":
        _check_has_no_zeros(run, edges)
    run.view("edges", edge_ids(run.engine, vertices, edges))
    run.summary["edges"] = edges.rows
    names = [] if options.gives_distances else run.summary["columns"]
    return Graph(
        run,
        vertices,
        directed=False,
        listed=run.engine.sql("graph/input/3_neighbours", edges=edges, lengths=lengths),
        merge="min" if lengths else None,
        attributes={f"x{at}": name for at, name in enumerate(names, start=1)},
        is_merged=True,
    )


def _check_has_no_zeros(run: Run, edges: Table) -> None:
    """Read as distances, the zeros of an adjacency matrix would join the vertices that it parts."""
    if run.engine.rows(run.engine.sql("graph/input/3_zero_length", edges=edges)):
        raise InputError(
            f"{run.summary['input']} has zeros off its diagonal; give --kind adjacency if they "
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
    if run.keeps_result:
        # Without the values, so that results with and without weights stay side by side.
        ends = _named(engine, given.table, {column: column for column in ("src", "dst", *group)})
        kept = engine.keep_input("edge_list", engine.store("ends", ends))
        run.view("graph_edges", _named(engine, kept, group | {"src": "src", "dst": "dst"}))
    vertices, listed = number_edges(engine, given)
    if is_here:
        run.view("graph_vertices", _named(engine, vertices.table, group | {"id": "id"}))
    else:
        run.view("points", _named(engine, vertices.table, group | {"id": "id"} | attributes))
    run.summary.update(input=given.vertices.source, columns=given.columns, left_out=given.left_out)
    if group:
        run.summary.update(by=vertices.group_column, groups=vertices.group_count)
    run.summary.update(directed=directed, points=vertices.count, listed_edges=given.table.rows)
    of_strengths = "max" if given.is_matrix else "sum"
    merge = "min" if lengths else of_strengths if len(given.columns) > 2 else None
    return Graph(run, vertices, directed, listed, merge, attributes, has_lengths=given.has_lengths)


def _named(engine: Engine, rows: Table | Query, names: dict[str, str]) -> Query:
    return engine.sql("points/3_as_given", vertices=rows, names=names)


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
