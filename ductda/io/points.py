"""From the user's data to a checked table of points."""

import math
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from typing import Any

from ductda.engine.base import Engine, Query, Relation, Table
from ductda.errors import InputError, LimitError
from ductda.io.limits import MOST_ID_LENGTH, check_columns
from ductda.io.lookalikes import check_is_no_edge_list, check_is_no_matrix, expecting_points
from ductda.io.opening import open_source
from ductda.io.options import InputOptions
from ductda.io.packing import packed_if_wide
from ductda.io.precision import check_digits
from ductda.io.roles import Roles, assign_roles
from ductda.io.set_columns import sets_as_table
from ductda.io.sets import SIZE, Sets, describe_sets, load_sets
from ductda.io.source import NUMBERS, ROW, Column, Pick, Source, counted
from ductda.io.text.first_row import check_first_row

MOST_UNLISTED = 64
"""Points with more coordinates are stored as one list, `xs`, and not as columns x1, x2, ...

Columns are quicker than a list, but the time to plan their sum grows with the cube of its length.
"""
_REMEDY = "correct it, or leave it out with --where or --columns"
# Each of DuckDB's threads pins a few blocks of every column that it reads and writes.
_THREAD_BYTES_PER_COLUMN = 1_000_000


@dataclass(frozen=True)
class Points:
    """At least one point. Coordinates are finite, and ids are not null and unique in a group."""

    table: Table
    """Columns: id, then grp if the points are grouped, then the DOUBLEs x1, x2, ... or `xs`."""
    source: str
    """What to call the input in a message."""
    columns: list[str]
    """The user's names for the coordinates."""
    left_out: list[str]
    id_column: str | None
    """None if the ids are row numbers."""
    group_column: str | None
    id_range: tuple[int, int] | None
    """The least and the greatest id; None if they are text."""
    id_length: float
    """The mean length of an id as text; for integers, the greatest length."""
    ranges: list[tuple[float, float]]
    """The least and the greatest value of each coordinate."""
    least_magnitude: float
    """The least absolute value of any coordinate that is not 0; 1 if all are 0."""
    sets: Sets | None = None
    """For jaccard. The one coordinate, x1, is then a set's size, and `xs` holds the set."""

    @property
    def names(self) -> list[str]:
        """What to call each coordinate."""
        return [SIZE] if self.sets else self.columns

    @property
    def is_listed(self) -> bool:
        return len(self.names) > MOST_UNLISTED

    @property
    def coordinates(self) -> list[str]:
        return stored_columns(len(self.names))


def stored_columns(count: int) -> list[str]:
    """The columns that hold so many coordinates."""
    return ["xs"] if count > MOST_UNLISTED else [f"x{at}" for at in range(1, count + 1)]


def read_points(
    engine: Engine,
    data: Any,
    options: InputOptions,
    by: str | int | None = None,
    like: Sets | None = None,
) -> Points:
    """`data` may be a source from `open_points`, which then stays open for its other columns.

    `like` describes the sets of another table, with which these are to be compared.
    """
    opened = nullcontext(data) if isinstance(data, Source) else open_points(engine, data, options)
    with opened as source:
        roles, sets = assign_roles(source, options, by), None
        if options.metric == "jaccard":
            sets = describe_sets(source, roles.coordinates, options.where, like)
        return _load_points(engine, source, roles, options.where, sets)


@contextmanager
def open_points(engine: Engine, data: Any, options: InputOptions) -> Iterator[Source]:
    data = sets_as_table(data) if options.metric == "jaccard" else data
    with expecting_points(engine, data, options), open_source(engine, data, options) as given:
        source = packed_if_wide(given)
        if source.size == 0:
            raise no_rows(source, None)
        check_is_no_edge_list(source, options)
        check_is_no_matrix(source, options)
        check_first_row(source, "points")
        yield source
        if isinstance(source.relation, Table):
            source.engine.drop(source.relation)


def _load_points(
    engine: Engine, source: Source, roles: Roles, where: str | None, sets: Sets | None
) -> Points:
    """One pass to load and one to check; only a fault is looked up in the source again."""
    keys = {"id": Pick(roles.id, "key")} if roles.id else {}
    if roles.group:
        keys["grp"] = Pick(roles.group, "exact")
    picked: Relation
    if sets:
        numbers, names = [], [column.name for column in roles.coordinates]
        picked = load_sets(source, keys, roles.coordinates, where, sets)
        coordinates, stored = ["x1"], ["x1", "xs"]
    else:
        numbers = [pick for column in roles.coordinates for pick in _numbers(source, column, where)]
        names = [c.name if item is None else f"{c.name}[{item}]" for c, _, item in numbers]
        check_columns(source.name, len(numbers))
        picked = select_points(source, keys, numbers, where)
        coordinates = stored = stored_columns(len(numbers))
    text_ids = roles.id is not None and roles.id.has_text_keys
    with _room_for_columns(
        engine, source, 1 if _as_one_list(source, numbers) else len(numbers) or 1
    ):
        query = source.engine.sql("input/points", rows=picked, keys=list(keys), coordinates=stored)
        table = source.store("input", query)
        if table.rows == 0:
            raise no_rows(source, where)
        found = _statistics(source.engine, table, text_ids, list(keys), coordinates)
    ranges = list(zip(found["lows"], found["highs"], strict=True))
    if found["missing_keys"] or not all(math.isfinite(end) for ends in ranges for end in ends):
        raise _first_fault(source, picked, keys, numbers)
    if isinstance(picked, Table):
        source.engine.drop(picked)
    check_digits(source, numbers, ranges[: len(numbers)], where)
    if roles.id and found.get("longest_id", 0) > MOST_ID_LENGTH:
        raise LimitError(
            f"{source.name}, column {roles.id.name!r} has an id of {found['longest_id']:,} "
            f"characters; the most is {MOST_ID_LENGTH:,}. Correct it, or choose another --id"
        )
    if text_ids:
        engine.local.expect_long_values(table.rows, found["id_length"])
    if roles.id:
        check_unique(source, table, keys, where)

    used = {roles.id, roles.group, *roles.coordinates}
    return Points(
        engine.adopt(table) if source.engine is not engine else table,
        source.name,
        names,
        [column.name for column in source.columns if column not in used],
        roles.id.name if roles.id else None,
        roles.group.name if roles.group else None,
        *_id_extent(found, text_ids),
        ranges,
        found["least_magnitude"] or 1.0,
        sets,
    )


def select_points(
    source: Source, picks: dict[str, Pick], numbers: list[Pick], where: str | None
) -> Query:
    """`ROW`, the picks, and the `stored_columns` of the numbers."""
    source, coordinates = coordinate_picks(source, numbers)
    rows = source.select(picks | coordinates, where)
    return in_stored_columns(source.engine, rows, list(picks), list(coordinates))


def coordinate_picks(source: Source, numbers: list[Pick]) -> tuple[Source, dict[str, Pick]]:
    """The picks x1, x2, ... or, if the source can give many as one list, `xs`; and that source."""
    if whole := _as_one_list(source, numbers):
        return whole[0], {"xs": Pick(whole[1], "value")}
    return source, {f"x{at}": pick for at, pick in enumerate(numbers, start=1)}


def in_stored_columns(engine: Engine, rows: Query, others: list[str], picked: list[str]) -> Query:
    """Rows with `ROW`, the others and the `coordinate_picks`, with those as they are stored."""
    if picked != ["xs"] and len(picked) <= MOST_UNLISTED:
        return rows
    return engine.sql("input/listed", rows=rows, keys=others, coordinates=picked)


def _as_one_list(source: Source, numbers: list[Pick]) -> tuple[Source, Column] | None:
    """A source and its column that is the list of these many numbers, if there is such."""
    if len(numbers) <= MOST_UNLISTED:
        return None
    if numbers[-1].item == len(numbers):
        return source, numbers[0].column
    if source.unpack and not any(pick.item or pick.column.path for pick in numbers):
        return replace(source, in_numbers=[pick.column for pick in numbers]), NUMBERS
    return None


def _statistics(
    engine: Engine, points: Table, text_ids: bool, keys: list[str], coordinates: list[str]
) -> dict[str, Any]:
    values = {"points": points, "text_ids": text_ids, "keys": keys}
    if coordinates != ["xs"]:
        return engine.row(engine.sql("input/statistics", coordinates=coordinates, **values))
    each = engine.fetch(engine.sql("input/listed_statistics", points=points)).to_pydict()
    return engine.row(engine.sql("input/statistics", coordinates=[], **values)) | {
        "lows": each["low"],
        "highs": each["high"],
        "least_magnitude": min(filter(None, each["least_magnitude"]), default=None),
    }


def bare_vertices(
    engine: Engine, table: Table, name: str, text_ids: bool, group_column: str | None = None
) -> Points:
    """A table of sound ids as points with no coordinates."""
    found = _statistics(engine, table, text_ids, [], [])
    return Points(table, name, [], [], None, group_column, *_id_extent(found, text_ids), [], 1.0)


def _id_extent(found: dict[str, Any], text_ids: bool) -> tuple[tuple[int, int] | None, float]:
    """`id_range` and `id_length`, from the ids' statistics."""
    if text_ids:
        return None, float(found["id_length"])
    ends = found["least_id"], found["greatest_id"]
    return ends, float(max(len(str(end)) for end in ends))


def _room_for_columns(engine: Engine, source: Source, count: int) -> AbstractContextManager[None]:
    """DuckDB buffers no file, and where so many columns crowd the memory, takes fewer threads."""
    database = engine.local.database
    threads = engine.local.memory // (count * _THREAD_BYTES_PER_COLUMN)
    # With prefetching it would hold a whole column of a row group, which long ids make huge.
    unbuffered = {"enable_external_file_cache": False, "disable_parquet_prefetching": True}
    is_from_python = isinstance(source.relation, str)
    return database.settings(
        threads=max(1, min(threads, int(str(database.get("threads"))))),
        **({} if is_from_python else unbuffered),
    )


def _numbers(source: Source, column: Column, where: str | None) -> list[Pick]:
    """The coordinates that a column holds: one, or a list's items."""
    if column.kind != "list":
        return [Pick(column, "number")]
    found = source.ask("input/list_lengths", {"items": Pick(column, "length")}, where)
    if not found:
        raise no_rows(source, where)
    for length in found:
        if not length["items"]:
            raise source.bad_cell(length["first_row"], column, "a list of numbers", _REMEDY)
    usual, *odd = found
    if odd:
        raise InputError(
            f"{source.place(odd[0]['first_row'])}, column {column.name!r}: the list has "
            f"{counted(odd[0]['items'], 'number')} where others have {usual['items']}; {_REMEDY}"
        )
    return [Pick(column, "number", item) for item in range(1, usual["items"] + 1)]


def no_rows(source: Source, where: str | None) -> InputError:
    if where is None:
        return InputError(f"{source.name} has no rows; give at least one")
    return InputError(f"no row of {source.name} meets --where {where!r}; widen the condition")


def _first_fault(
    source: Source, picked: Relation, keys: dict[str, Pick], numbers: list[Pick]
) -> InputError:
    coordinates = {f"x{at}": pick for at, pick in enumerate(numbers, start=1)}
    stored = stored_columns(len(numbers))
    query = source.engine.sql("input/first_fault", rows=picked, keys=keys, coordinates=stored)
    fault = source.rows(query)[0]
    column, _, item = (keys | coordinates)[fault["name"]]
    if fault["name"] in coordinates:
        return source.bad_cell(fault[ROW], column, "a finite number", _REMEDY, item)
    option = "--id, or give --id none for row numbers" if fault["name"] == "id" else "--by"
    remedy = f"correct it, or choose another {option}"
    return source.bad_cell(fault[ROW], column, "an integer or text", remedy)


def check_unique(source: Source, table: Table, keys: dict[str, Pick], where: str | None) -> None:
    if not source.rows(source.engine.sql("input/repeated_id", rows=table, keys=keys)):
        return
    [repeat] = source.ask("input/first_repeat", keys, where, keys=keys)
    raise InputError(
        f"{source.place(repeat['last_row'])}, column {keys['id'].column.name!r}: duplicate id "
        f"{repeat['id']!r}, first seen at {source.place(repeat['first_row'])}; "
        "make the ids unique, or choose another --id, or give --id none for row numbers; "
        "if the column names groups, give it as --by"
    )
