"""Numbers the user's rows 0, 1, ... so that joins work on small integers whatever the ids are."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import pyarrow as pa

from ductda.engine.base import Engine, Query, Relation, Table
from ductda.errors import InputError, LimitError
from ductda.io.points import Points
from ductda.runtime.result import Lines, Result, Summary
from ductda.runtime.run import Run

MOST_VERTICES = 2**31 - 1
_SIGNED_TYPES = {
    pa.int8(): "TINYINT",
    pa.int16(): "SMALLINT",
    pa.int32(): "INT",
    pa.int64(): "BIGINT",
}


class InputSummary(Summary):
    input: str
    points: int
    by: str | None = None
    groups: int | None = None
    kind: str | None = None
    columns: list[str] | None = None
    left_out: list[str] | None = None
    layout: str | None = None
    labelled: bool | None = None
    directed: bool | None = None
    listed_edges: int | None = None
    resources: int | None = None
    noun: ClassVar[str] = "points"
    """What the printed summary calls them."""

    def lines(self) -> Lines:
        return ((self.noun if key == "points" else key, value) for key, value in super().lines())


@dataclass(frozen=True)
class Vertices:
    """Rows numbered in the order of (group, id). `expressions/vertices.sql` maps them back."""

    source: str
    """What to call the input in a message."""
    table: Relation
    """Columns: vertex, id; grp and group_number if grouped; then the input's other columns."""
    count: int
    first_id: int | None
    """Set if every id is its vertex number plus this, so that no join is needed to find it."""
    id_type: str | None
    id_bytes: float
    """The size of an id in an Arrow table."""
    id_length: float
    """The length of an id as text."""
    group_column: str | None
    group_count: int
    group_bytes: float
    """The most that a row's group takes, in an Arrow table or as text."""
    in_id_order: bool = True
    """False once they have been renumbered, so that each result row must sort its ids."""
    sides: "tuple[Vertices, Vertices] | None" = None
    """Set if these are the rows of two tables, one after the other. Pairs then have one of each."""

    @property
    def key_names(self) -> dict[str, str]:
        """The user's names for the columns grp, if there is one, and id."""
        return ({} if self.group_column is None else {"grp": self.group_column}) | {"id": "id"}

    def check_group_column(self, result_columns: Iterable[str]) -> None:
        if self.group_column is not None and self.group_column.lower() in result_columns:
            raise InputError(
                f"the group column {self.group_column} has the name of a result column; rename it"
            )


def number_vertices(engine: Engine, points: Points) -> Vertices:
    count = points.table.rows
    if count > MOST_VERTICES:
        raise LimitError(f"{points.source} has {count:,} points; the most is {MOST_VERTICES:,}")
    grouped = points.group_column is not None
    arrow_type = pa.int64()  # Of row numbers.
    if points.id_column is not None or not points.columns:
        arrow_type = (
            engine.schema(engine.sql("output/all_rows", rows=points.table)).field("id").type
        )
    id_type = _SIGNED_TYPES.get(arrow_type)
    first_id = None
    if points.id_range and id_type and not grouped:
        least, greatest = points.id_range
        first_id = least if greatest - least + 1 == count else None

    table: Relation
    if first_id is None:
        ranked = _rank_ids(engine, points.table, grouped)
        engine.drop(points.table)
        table = engine.keep_input("points", ranked)
    else:
        kept = engine.keep_input("points", points.table)
        table = engine.sql("points/1_offset_ids", points=kept, first_id=first_id)

    groups = engine.row(engine.sql("points/2_count_groups", vertices=table)) if grouped else None
    return Vertices(
        source=points.source,
        table=table,
        count=count,
        first_id=first_id,
        id_type=id_type,
        id_bytes=arrow_type.byte_width if points.id_range else 4 + points.id_length,
        id_length=points.id_length,
        group_column=points.group_column,
        group_count=groups["group_count"] if groups else 1,
        group_bytes=8 + groups["group_length"] if groups else 0,
    )


def _rank_ids(engine: Engine, points: Table, grouped: bool) -> Table:
    if not grouped:
        return engine.rank("ranked", points, ["id"], "vertex")
    distinct = engine.sql("points/1_groups", points=points)
    groups = engine.rank("groups", distinct, ["grp"], "group_number")
    members = engine.sql("points/1_members", points=points, groups=groups)
    ranked = engine.rank("ranked", members, ["group_number", "id"], "vertex")
    engine.drop(groups)
    return ranked


def one_side(engine: Engine, vertices: Vertices, rows: Relation, side: int) -> Query:
    """The rows whose column `vertex` is in the first table (side 0) or in the second (side 1)."""
    assert vertices.sides
    return engine.sql("against/2_side", rows=rows, split=vertices.sides[0].count, second=side)


def renamed(engine: Engine, rows: Relation, names: dict[str, str]) -> Query:
    """The columns that `names` lists, under the names that it gives them."""
    return engine.sql("points/3_as_given", vertices=rows, names=names)


def in_ids(
    engine: Engine, vertices: Vertices, rows: Table, ids: Mapping[str, str], values: Sequence[str]
) -> Query:
    """Turns vertex numbers into ids. `ids` gives the result's name for each such column."""
    return engine.sql("graph/result/in_ids", rows=rows, vertices=vertices, ids=ids, values=values)


def describe_input(
    run: Run,
    vertices: Vertices,
    views: Mapping[str, Query],
    section: type[InputSummary] = InputSummary,
    **facts: Any,
) -> Result:
    """Ends the reading of any input. `facts` are further fields of its `InputSummary`."""
    run.input_is_read(views)
    groups = None if vertices.group_column is None else vertices.group_count
    summary = section(vertices.source, vertices.count, vertices.group_column, groups, **facts)
    return Result([summary], views)


def ids_view(engine: Engine, vertices: Vertices, others: dict[str, str] | None = None) -> Query:
    """The group, the id and the `others`, under the user's names."""
    return renamed(engine, vertices.table, vertices.key_names | (others or {}))
