"""Chooses the columns that a monoid summarises, and reads them."""

from typing import Any

from ductda.engine.base import Engine, Table
from ductda.errors import InputError
from ductda.io.codes import value_or_code
from ductda.io.opening import open_source
from ductda.io.options import InputOptions
from ductda.io.roles import assign_roles
from ductda.io.source import ROW, Column, Pick, Source, listed
from ductda.monoids.base import Monoid

GROUP = "grp"


def read_values(
    engine: Engine, data: Any, reading: InputOptions, by: str | int | None, monoid: Monoid
) -> tuple[Table, list[str]]:
    """A table of `ROW`, `GROUP` if there are groups, and the values; and the values' columns."""
    with open_source(engine, data, reading) as source:
        group = None if by is None else source.find(by, "by")
        values = {
            f"x{number}": _pick(source, column)
            for number, column in enumerate(_columns(source, reading, by, group, monoid))
        }
        picks = values | ({GROUP: Pick(group, "exact")} if group else {})
        rows = source.store("values", source.select(picks, reading.where))
        for fault in source.rows(source.engine.sql("fold/1_first_missing", rows=rows, picks=picks)):
            column = picks[fault["name"]].column
            remedy = "correct it, or leave such rows out with --where"
            raise source.bad_cell(fault[ROW], column, "a number", remedy)
        return rows if source.engine is engine else engine.adopt(rows), list(values)


def _pick(source: Source, column: Column) -> Pick:
    pick = value_or_code(source, column)
    return Pick(column, "number") if pick.form == "value" and column.kind == "number" else pick


def _columns(
    source: Source,
    reading: InputOptions,
    by: str | int | None,
    group: Column | None,
    monoid: Monoid,
) -> list[Column]:
    if names := monoid.reads_columns:
        if reading.columns is not None:
            raise InputError("this Product names its own columns; leave out --columns")
        return [source.find(name, "columns") for name in names]
    if reading.columns is not None:
        return source.find_all(reading.columns, "columns")
    others = [column for column in source.columns if column != group]
    if len(others) == 1:
        return others
    # With no numbers to choose, the user has to say which text is meant.
    has_numbers = any(column.is_numeric or column.kind == "list" for column in others)
    found = assign_roles(source, reading, by).coordinates if has_numbers else others
    if not found or (len(found) > 1 and (monoid.pools_columns or not has_numbers)):
        raise InputError(
            f"{source.name} has the columns {listed(column.name for column in found or others)}; "
            "choose with --columns, or give each its own monoid with Product({COLUMN: monoid})"
        )
    return found
