"""The page of a Mapper graph. In what its script reads, a node is a place in the shown ones."""

from collections import Counter
from typing import Any

import numpy as np

from ductda.kernels.job import Floats
from ductda.reporting.mapper_excerpt import MapperExcerpt
from ductda.reporting.page.file import fill
from ductda.reporting.page.layout import lay_out
from ductda.reporting.page.script_data import clipped
from ductda.runtime.result import strict_json

_MOST_DIFFERENCES, _MOST_COLUMN_COLOURS = 5, 20


def render_mapper(graph: MapperExcerpt, summary: dict[str, Any]) -> str:
    # Imported here because Bokeh is slow to import.
    from bokeh.embed import json_item

    from ductda.reporting.page import charts

    nodes = graph.nodes.to_pylist()
    place = {node["node"]: at for at, node in enumerate(nodes)}
    links = [[place[link["src"]], place[link["dst"]]] for link in graph.links.to_pylist()]
    spots = lay_out(len(nodes), *np.array(links, int).reshape(-1, 2).T).round(3).tolist()
    lenses = list(enumerate(summary["lens"], start=1))
    for node, spot, means in zip(nodes, spots, graph.means, strict=True):
        node["ranges"] = [[node[f"low_{at}"], node[f"high_{at}"]] for at, _ in lenses]
        node.update(spot=spot, rows=[])
        node["differences"] = _differences(graph, means, node["size"], summary["points"])
    columns = graph.rows.column_names[1:]
    for node, id_, *cells in zip(*graph.rows.to_pydict().values(), strict=True):
        nodes[place[node]]["rows"].append([id_, *map(_cell, cells)])
    named = [summary["id"] or "id", *([graph.colour] if graph.colour else []), *graph.columns]
    kept = ("node", "size", "spot", "ranges", "differences", "rows")
    data = {
        "nodes": [{key: node[key] for key in kept} for node in nodes],
        "links": links,
        "lenses": [clipped(name) for _, name in lenses],
        "header": list(map(clipped, named[: len(columns)])),
        "colourings": _colourings(graph, nodes, summary),
    }
    values = {"summary": summary, "shown": len(nodes), "shown_links": len(links)}
    return fill(
        "mapper.html", values, strict_json(data) | {"charts": {"stage": json_item(charts.stage())}}
    )


def _cell(value: str | float | None) -> str | float:
    return value if isinstance(value, float) else clipped(value or "")


def _differences(graph: MapperExcerpt, means: Floats, size: int, total: int) -> list[list[Any]]:
    """Of the columns that differ most: the name, the means here and elsewhere, and the gap."""
    if size == total:
        return []
    mean, deviation = (graph.overall[name].to_numpy() for name in ("mean", "deviation"))
    rest = mean + (mean - means) * (size / (total - size))
    gaps = np.divide(means - rest, deviation, out=np.zeros(len(mean)), where=deviation > 0)
    return [
        [clipped(graph.columns[at]), means[at], rest[at], round(gaps[at], 2)]
        for at in np.argsort(-abs(gaps), kind="stable")[:_MOST_DIFFERENCES]
    ]


def _colourings(
    graph: MapperExcerpt, nodes: list[dict[str, Any]], summary: dict[str, Any]
) -> list[dict[str, Any]]:
    """The user's column first. With `names`, a value is a place in those, and not a number."""
    found: list[dict[str, Any]] = []
    if graph.colours is not None:
        of_node = {row["node"]: row for row in graph.colours.to_pylist()}
        rows = [of_node.get(node["node"], {"value": None}) for node in nodes]
        found.append({"name": graph.colour, "values": [row["value"] for row in rows]})
        if "here" in graph.colours.column_names:
            found[0] |= _named(rows, [node["size"] for node in nodes], summary["points"])
    for at, name in enumerate(summary["lens"]):
        if name not in (graph.colour, *graph.columns[:_MOST_COLUMN_COLOURS]):
            middles = [low / 2 + high / 2 for low, high in (node["ranges"][at] for node in nodes)]
            found.append({"name": name, "values": middles})
    for name, means in zip(graph.columns[:_MOST_COLUMN_COLOURS], graph.means.T, strict=False):
        if name != graph.colour:
            found.append({"name": name, "values": [float(f"{mean:.9g}") for mean in means]})
    return [one | {"name": clipped(one["name"])} for one in found]


def _named(rows: list[dict[str, Any]], sizes: list[int], total: int) -> dict[str, Any]:
    """Each node's commonest name, and the share of the rows that have it there and elsewhere."""
    counts = Counter(row["value"] for row in rows if row["value"] is not None)
    places = {name: at for at, (name, _) in enumerate(counts.most_common())}
    shares = [
        [row["here"] / size, (row["in_all"] - row["here"]) / max(total - size, 1)]
        if "here" in row
        else None
        for row, size in zip(rows, sizes, strict=True)
    ]
    values = [places.get(row["value"]) for row in rows]
    return {"names": list(map(clipped, places)), "values": values, "shares": shares}
