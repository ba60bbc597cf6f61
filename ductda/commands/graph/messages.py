"""Commands that run the user's own algorithm, whose steps are SQL expressions."""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Annotated

import pyarrow as pa

from ductda.commands.declaring import command
from ductda.commands.graph import options
from ductda.commands.graph.results import EDGE, graph_result
from ductda.commands.shared import Data
from ductda.engine.base import Query, Relation
from ductda.engine.failures import blamed_on_input
from ductda.errors import InputError
from ductda.geometry.vertices import in_ids
from ductda.io.points import MOST_UNLISTED
from ductda.io.source import listed, may_refer_to
from ductda.options import Option
from ductda.runtime.result import Result, Summary
from ductda.runtime.run import Run
from ductda.tools.graph.input import Graph
from ductda.tools.graph.loop import Loop, Rounds

Send = Annotated[str | None, Option("What src sends to dst along an edge; NULL is nothing.", "SQL")]
SendBack = Annotated[str | None, Option("With --directed: what dst sends to src.", "SQL")]
Merge = Annotated[str, Option("An aggregate of message, such as sum(message).", "SQL")]

_OWN_COLUMNS = ("vertex", "id", "state", "changed", "message")
_EDGE_COLUMN = r"""\bedge["`]?\s*\.\s*(\w+|"(?:[^"]|"")+"|`(?:[^`]|``)+`)"""


@command(
    group="graph",
    example="ductda graph aggregate-messages follows.csv --vertices people.csv "
    "--send src.age --merge 'avg(message)'",
)
def aggregate_messages(
    run: Run,
    data: Data,
    *,
    send: Send = None,
    send_back: SendBack = None,
    merge: Merge,
    directed: options.Directed = False,
    multigraph: options.Multigraph = False,
    weight: options.Weight = None,
    weighted: options.Weighted = False,
    reading: options.AnalysisOptions,
) -> Result:
    """Send a message along each edge, and merge those that each vertex gets.

    The result has the columns id and message, for each vertex that gets one.
    """
    exchange = {"send": send, "send_back": send_back, "merge": merge}
    _check_expressions(directed, **exchange)
    meaning = {"directed": directed, "multigraph": multigraph, "strength": weight}
    is_property = _edge_columns_in(send, send_back, has_value=weighted or weight is not None)
    graph = reading.read(run, data, **meaning, lengths=weighted, is_property=is_property)
    loop, arcs = Loop(graph, "messages"), _named_arcs(graph)
    vertices, attributes = _attributes(graph, send, send_back)
    states = loop.sql("1_start", vertices=vertices, attributes=attributes, initial=None)
    with run.phase("messages"), _blamed_on("--send, --send-back or --merge", graph):
        inbox = loop.sql("2_send", edges=arcs, states=states, only_changed=False, **exchange)
        return _answer(graph, "messages", inbox, "message")


@command(
    group="graph",
    example="ductda graph pregel edges.csv --initial id --send src.state --merge 'max(message)' "
    "--update 'greatest(state, message)'",
)
def pregel(
    run: Run,
    data: Data,
    *,
    initial: Annotated[str, Option("A vertex's first state, from its id and attributes.", "SQL")],
    send: Send = None,
    send_back: SendBack = None,
    merge: Merge,
    update: Annotated[str, Option("The next state, from state and message.", "SQL")],
    iterations: options.Iterations = None,
    max_iterations: options.MaxIterations = options.MOST_ROUNDS,
    directed: options.Directed = False,
    multigraph: options.Multigraph = False,
    weight: options.Weight = None,
    weighted: options.Weighted = False,
    reading: options.AnalysisOptions,
) -> Result:
    """Send messages and update each vertex's state in rounds, until no state changes.

    The result has the columns id and state.
    """
    exchange = {"send": send, "send_back": send_back, "merge": merge}
    _check_expressions(directed, initial=initial, **exchange, update=update)
    most, cap = iterations, max_iterations if iterations is None else None
    meaning = {"directed": directed, "multigraph": multigraph, "strength": weight}
    is_property = _edge_columns_in(send, send_back, has_value=weighted or weight is not None)
    graph = reading.read(run, data, **meaning, lengths=weighted, is_property=is_property)
    loop, arcs = Loop(graph, "messages", cap), _named_arcs(graph)
    vertices, names = _attributes(graph, initial, send, send_back, update)

    def step(states: Relation) -> Query:
        inbox = loop.sql("2_send", edges=arcs, states=states, only_changed=True, **exchange)
        return loop.sql("3_update", states=states, inbox=inbox, attributes=names, update=update)

    with run.phase("pregel"):
        with blamed_on_input(f"cannot use --initial {initial!r}"):
            states = loop.store("1_start", vertices=vertices, attributes=names, initial=initial)
        with _blamed_on("--send, --send-back, --merge or --update", graph):
            states = loop.pregel(states, step, most=most)
        rounds = Rounds(loop.rounds, most is None or not loop.changed(states))
        return _answer(graph, "pregel", states, "state", rounds)


def _check_expressions(directed: bool, **expressions: object) -> None:
    for name, text in expressions.items():
        is_left_out = text is None and name.startswith("send")
        if not is_left_out and not (isinstance(text, str) and text.strip()):
            raise InputError(f"{name} must be a SQL expression, as text; got {text!r}")
    if expressions["send_back"] and not directed:
        raise InputError("--send-back needs --directed; without it, --send goes both ways")
    if not (expressions["send"] or expressions["send_back"]):
        raise InputError("there is no message; give --send, such as 1 or src.id")


def _blamed_on(steps: str, graph: Graph) -> AbstractContextManager[None]:
    """The engine's message cannot list the edge's columns, since only those in use are loaded."""
    columns = listed(graph.edge_columns)
    return blamed_on_input(f"cannot use {steps} (edge.NAME reads one of {columns})")


def _edge_columns_in(*expressions: str | None, has_value: bool) -> Callable[[str], bool]:
    """Tells whether the expressions read `edge.NAME`. A length or strength hides `edge.value`."""
    found = re.findall(_EDGE_COLUMN, " ".join(filter(None, expressions)).lower())
    names = {
        name[1:-1].replace(name[0] * 2, name[0]) if name[0] in '"`' else name for name in found
    }
    return lambda name: _edge_name(name, has_value).lower() in names


def _edge_name(name: str, has_value: bool) -> str:
    return f"edge_{name}" if has_value and name.lower() == "value" else name


def _named_arcs(graph: Graph) -> Query:
    """The arcs as the expressions see them. Repeats can merge only if their properties agree."""
    engine, has_value = graph.engine, graph.merge is not None
    names = {column: _edge_name(name, has_value) for column, name in graph.properties.items()}
    if names and not graph.multigraph:
        repeated = engine.store(
            "repeated", engine.sql("graph/input/4_repeated", edges=graph.edges())
        )
        for edge in engine.rows(in_ids(engine, graph.vertices, repeated, EDGE, [])):
            advice = "--directed" if graph.is_matrix else "--multigraph"
            read = " or ".join(map(repr, graph.properties.values()))
            raise InputError(
                f"the edge between {edge['src']!r} and {edge['dst']!r} is repeated with another "
                f"{read}; give {advice} to send along each, or choose one with --where"
            )
    names |= {"value": "value"} if has_value else {}
    return engine.sql("graph/messages/1_arcs", arcs=graph.arcs(), names=names)


def _attributes(graph: Graph, *expressions: str | None) -> tuple[Relation, dict[str, str]]:
    """The vertices, and the name of each attribute's column. Of many, only those in use."""
    names = {
        column: f"vertex_{name}" if name.lower() in _OWN_COLUMNS else name
        for column, name in graph.attributes.items()
    }
    vertices = graph.vertices.table
    if len(names) <= MOST_UNLISTED:
        return vertices, names
    sql = " ".join(filter(None, expressions))
    used = {column: name for column, name in names.items() if may_refer_to(sql, name)}
    if "x1" in names:  # They are coordinates, and so one list.
        positions = {at: column for at, column in enumerate(names, start=1) if column in used}
        kept = {"vertex": "vertex", "id": "id"}
        vertices = graph.engine.sql("points/4_unlist", points=vertices, kept=kept, names=positions)
    return vertices, used


def _answer(graph: Graph, view: str, rows: Relation, column: str, *summary: Summary) -> Result:
    phases = Loop(graph, "messages")
    found = graph.engine.schema(phases.sql("4_answer", rows=rows, answer=column, sql_type=None))
    kind = found.field(column).type
    sql_type = ("DOUBLE" if kind.scale else "BIGINT") if pa.types.is_decimal(kind) else None
    answer = phases.store("4_answer", rows=rows, answer=column, sql_type=sql_type)
    return graph_result(graph, view, answer, [column], *summary)
