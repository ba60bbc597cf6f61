"""From a table of vertex numbers to the rows, the view and the preview that the user gets."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ductda.engine.base import Query, Table
from ductda.geometry.vertices import in_ids
from ductda.runtime.result import Preview, Result, Summary
from ductda.runtime.run import RowCount
from ductda.tools.graph.input import Graph

_SHOWN_ROWS = 10
VERTEX = {"vertex": "id"}
EDGE = {"src": "src", "dst": "dst"}


class ClassSizes(Summary):
    components: int | None = None
    communities: int | None = None
    largest: int | None = None


def graph_result(
    graph: Graph,
    view: str,
    rows: Table,
    values: Sequence[str],
    *summary: Summary,
    ids: Mapping[str, str] = VERTEX,
    ranked: bool = False,
) -> Result:
    """`ids` names the columns of vertex numbers. If `ranked`, the greatest values are shown."""
    graph.vertices.check_group_column([*ids.values(), *values])
    # Named after its contents, so that a stored result is never taken for another.
    kept = graph.engine.keep_input(view, rows)
    result = in_ids(graph.engine, graph.vertices, kept, ids, values)
    preview = top_rows(graph, result, len(ids), values[0] if ranked else None, kept.rows)
    return Result(summary, {view: result}, result, preview) + graph.described


def classes_result(graph: Graph, view: str, labels: Table, *summary: Summary) -> Result:
    """Components or communities. The preview shows the largest, not single vertices."""
    engine, column = graph.engine, "community" if view == "communities" else "component"
    sizes = engine.store("sizes", engine.sql("graph/result/class_sizes", labels=labels))
    count = {view.removeprefix("strong_"): sizes.rows}
    found = ClassSizes(**count, largest=graph.statistics(sizes, "size")["greatest"])
    ids = VERTEX | {"label": column}
    result = graph_result(graph, view, labels, [], found, *summary, RowCount(labels.rows), ids=ids)
    largest = in_ids(engine, graph.vertices, sizes, {"label": column}, ["size"])
    return replace(result, preview=top_rows(graph, largest, 1, "size"))


def top_rows(
    graph: Graph, rows: Query, keys: int, greatest_first: str | None, total: int = 0
) -> Preview:
    """The first `keys` columns, after any group, order the rows that `greatest_first` does not."""
    keys += graph.vertices.group_column is not None
    order = {"keys": keys, "greatest_first": greatest_first, "most": _SHOWN_ROWS}
    engine = graph.engine
    return Preview(lambda: engine.fetch(engine.sql("graph/result/top", rows=rows, **order)), total)
