"""Cuts a Mapper graph down to what its page shows."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine, Query
from ductda.engine.columns import numpy_values
from ductda.io.points import stored_columns
from ductda.kernels.job import Floats
from ductda.tools.mapper.nerve import Nerve
from ductda.tools.mapper.reading import Lensed

_MOST_NODES, _MOST_LINKS, _MOST_MEANS = 1500, 20_000, 2_000_000
_MOST_LISTED_ROWS, _MOST_ID_BYTES, _MOST_LISTED_COLUMNS = 15_000, 600_000, 8


@dataclass(frozen=True)
class MapperExcerpt:
    nodes: pa.Table
    """Those that are shown, in their order, with the columns of the view."""
    links: pa.Table
    """Columns: src, dst."""
    columns: list[str]
    """The user's names for the coordinates."""
    means: Floats
    """One row for each node, and one column for each coordinate."""
    overall: pa.Table
    """Columns: mean, deviation. One row for each coordinate."""
    colour: str | None
    colours: pa.Table | None
    """Columns: node, value; for text, also here and in_all, the rows that have that value."""
    rows: pa.Table
    """Columns: node, id as text, colour if there is one, and the first coordinates."""


def mapper_excerpt(engine: Engine, lensed: Lensed, nerve: Nerve) -> MapperExcerpt:
    space, colour = lensed.space, lensed.colour
    names, vertices = space.column_names, space.vertices
    points = {"points": vertices.table, "columns": stored_columns(len(names))}

    def sql(name: str, **values: object) -> Query:
        return engine.sql(f"mapper/page/{name}", **values)

    most = min(_MOST_NODES, _MOST_MEANS // len(names))
    shown = engine.store("shown", sql("0_shown", nodes=nerve.nodes, most=most))
    nodes = engine.fetch(engine.sql("output/first_rows", rows=shown, order=["node"], most=most))
    members = sql("0_members", members=nerve.members, shown=shown)
    cells = engine.fetch(sql("1_means", members=members, **points))
    means = np.zeros((len(nodes), len(names)))
    if len(nodes):
        node, place, value = map(numpy_values, cells.columns)
        means[np.searchsorted(numpy_values(nodes["node"]), node), place] = value
    unit = max(max(-low, high) for low, high in space.ranges) if space.metric.extreme else 1.0
    colours = None
    if colour:
        file = "3_numbers" if colour.is_numeric else "3_names"
        colours = engine.fetch(sql(file, members=members, colours=lensed.values))
    room = min(_MOST_LISTED_ROWS, int(_MOST_ID_BYTES / max(vertices.id_length, 1)))
    rows = sql(
        "5_rows",
        listed=sql("4_listed", members=members, most=_rows_per_node(nodes, room)),
        colours=lensed.values if colour else None,
        positions=range(1, min(len(names), _MOST_LISTED_COLUMNS) + 1),
        **points,
    )
    return MapperExcerpt(
        nodes,
        engine.fetch(sql("0_links", links=nerve.links, shown=shown, most=_MOST_LINKS)),
        names,
        means,
        engine.fetch(sql("2_overall", unit=unit, **points)),
        colour.name if colour else None,
        colours,
        engine.fetch(rows),
    )


def _rows_per_node(nodes: pa.Table, room: int) -> int:
    """The most that each node may list, if the small ones leave their spare room to the others."""
    for listed, size in enumerate(sorted(nodes["size"].to_pylist())):
        if size > (share := room // (len(nodes) - listed)):
            return int(share)
        room -= size
    return _MOST_LISTED_ROWS
