"""From a table of vertex numbers to the rows, the view and the summary that the user gets."""

from collections.abc import Mapping, Sequence
from typing import Any

from ductda.engine.base import Query, Relation, Table
from ductda.tools.graph.input import Graph

_SHOWN_ROWS = 10
VERTEX = {"vertex": "id"}
EDGE = {"src": "src", "dst": "dst"}


def deliver(
    graph: Graph,
    view: str,
    rows: Table,
    ids: Mapping[str, str],
    values: Sequence[str],
    greatest_first: str | None = None,
) -> None:
    """`ids` gives the result's name for each column of vertex numbers."""
    graph.vertices.check_group_column([*ids.values(), *values])
    # Named after its contents, so that a stored result is never taken for another.
    kept = graph.engine.keep_input(view, rows)
    hand_over(graph, view, in_ids(graph, kept, ids, values), kept.rows, len(ids), greatest_first)


def hand_over(
    graph: Graph, view: str, result: Query, count: int, keys: int, greatest_first: str | None
) -> None:
    """`result` reads only kept tables. Its first `keys` columns, after any group, order it."""
    run = graph.run
    run.view(view, result)
    run.summary["rows"] = count
    with run.phase("output"):
        if run.wants_rows:
            run.deliver(result)
        else:
            _show(graph, result, keys, greatest_first)


def deliver_classes(graph: Graph, view: str, labels: Table, column: str, plural: str) -> None:
    """Components or communities. The command line shows the largest, not single vertices."""
    engine, run = graph.engine, graph.run
    sizes = engine.store("sizes", engine.sql("graph/result/class_sizes", labels=labels))
    run.summary.update(
        {plural: sizes.rows, "largest": statistics(graph, sizes, "size")["greatest"]}
    )
    deliver(graph, view, labels, VERTEX | {"label": column}, [])
    if not run.wants_rows:
        del run.summary["rows"]
        _show(graph, in_ids(graph, sizes, {"label": column}, ["size"]), 1, "size")


def statistics(graph: Graph, rows: Relation, column: str) -> dict[str, Any]:
    return graph.engine.row(graph.engine.sql("graph/result/statistics", rows=rows, measure=column))


def in_ids(graph: Graph, rows: Table, ids: Mapping[str, str], values: Sequence[str]) -> Query:
    return graph.engine.sql(
        "graph/result/in_ids", rows=rows, vertices=graph.vertices, ids=ids, values=values
    )


def _show(graph: Graph, rows: Query, keys: int, greatest_first: str | None) -> None:
    keys += graph.vertices.group_column is not None
    top = graph.engine.sql(
        "graph/result/top", rows=rows, keys=keys, greatest_first=greatest_first, most=_SHOWN_ROWS
    )
    graph.run.preview(graph.engine.fetch(top))
