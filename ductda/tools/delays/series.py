"""Reads time series as evenly spaced samples."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine, Table
from ductda.errors import InputError, LimitError
from ductda.geometry.vertices import Vertices, describe_input, number_vertices
from ductda.io.options import InputOptions
from ductda.io.points import MOST_UNLISTED, open_points, read_points
from ductda.io.roles import Roles, assign_roles
from ductda.io.source import ROW, Column, Pick, Source, listed
from ductda.runtime.result import Result, Summary
from ductda.runtime.run import Run

_TIME_NAME = re.compile(r"(?i)t|ts|time|date|date_?time|time_?stamp")
_TESTED_ROWS = 20


class Ordering(Summary):
    order: str | None


@dataclass(frozen=True)
class Series:
    vertices: Vertices
    samples: Table
    """Columns: series, stretch, place (from 0 in its stretch), id, x1, ..., and grp if grouped."""
    names: dict[str, str]
    """The user's name for each of x1, x2, ..."""
    described: Result


def read_series(
    run: Run,
    data: Any,
    reading: InputOptions,
    by: str | int | None,
    order: str | int | None,
    gaps: str,
    repeats: str,
) -> Series:
    """`gaps` and `repeats` say what to do about each, as the options of those names do."""
    engine, reading = run.engine, replace(reading, kind="points", metric="euclidean")
    if order is None and hasattr(getattr(data, "index", None), "tz") and data.index.name is None:
        data = data.rename_axis("index")  # pandas' index of times, which is read only with a name.
    with run.phase("read"), open_points(engine, data, reading) as given:
        clock = _time_column(given, reading, by) if order is None else given.find(order, "order")
        source = replace(given, reserved=[*given.reserved, clock]) if clock else given
        source = replace(source, with_where=" and --gaps split," if gaps == "refuse" else "")
        roles = assign_roles(source, reading, by)
        if clock is None and reading.columns is None and len(roles.coordinates) > 1:
            _check_is_no_clock(source, roles.coordinates[0])
        points = read_points(engine, source, reading, by)
        if points.is_listed:
            raise LimitError(
                f"{source.name} has {len(points.columns):,} series side by side; the most is "
                f"{MOST_UNLISTED}. Choose some with --columns"
            )
        vertices = number_vertices(engine, points)
        times = _times(engine, source, roles, clock, reading.where)
        shape = {"grouped": by is not None, "coordinates": points.coordinates}
        handling = {"gaps": gaps, "repeats": repeats}
        query = engine.sql(
            "delays/2_samples", vertices=vertices.table, times=times, repeats=repeats, **shape
        )
        merged = engine.store("samples", query)
        query = engine.sql("delays/3_gaps", samples=merged, unit=None if clock else "1e0")
        marked = engine.store("samples", query)
        for fault in engine.rows(engine.sql("delays/4_first_fault", samples=marked, **handling)):
            raise _uneven(source, clock, fault)
        query = engine.sql("delays/5_stretches", samples=marked, gaps=gaps, **shape)
        samples = engine.keep_input("samples", engine.store("samples", query))
        for table in (times, merged, marked):
            engine.drop(table)
    read = describe_input(run, vertices, {}, columns=points.columns, left_out=points.left_out)
    names = dict(zip(points.coordinates, points.columns, strict=True))
    return Series(
        vertices, samples, names, read + Result([Ordering(clock.name if clock else None)])
    )


def _time_column(source: Source, reading: InputOptions, by: str | int | None) -> Column | None:
    """The one column that has the name or the type of a time, unless it has another role."""
    taken = [] if reading.columns is None else source.find_all(reading.columns, "columns")
    taken += [] if by is None else [source.find(by, "by")]

    def is_time(column: Column) -> bool:
        if _TIME_NAME.fullmatch(column.name.strip()):
            return True
        if column.kind != "other":
            is_text = column.kind == "text" and source.engine is source.engine.local
            return is_text and source.holds_dates(column)
        held = source.engine.schema(source.select({"moment": Pick(column, "value")}))[1].type
        return bool(pa.types.is_timestamp(held) or pa.types.is_date(held))

    found = [column for column in source.columns if column not in taken and is_time(column)]
    if len(found) > 1:
        raise InputError(
            f"{source.name}: any of {listed(c.name for c in found)} may be the time; "
            "choose with --order"
        )
    return found[0] if found and len(source.columns) > 1 else None


def _check_is_no_clock(source: Source, column: Column) -> None:
    """A first column that rises in even steps, such as a year, may be a time and no series."""
    if not column.is_numeric:
        return
    steps = np.diff([row["x"] for row in source.span({"x": Pick(column, "number")}, _TESTED_ROWS)])
    usual = np.median(steps) if len(steps) > 2 else 0
    if usual > 0 and np.mean(np.abs(steps - usual) < usual / 100) > 0.75:
        raise InputError(
            f"{source.name}, column {column.name!r} rises in even steps, like a time; name it with "
            "--order, or list the series with --columns"
        )


def _times(
    engine: Engine, source: Source, roles: Roles, clock: Column | None, where: str | None
) -> Table:
    group = {"grp": Pick(roles.group, "exact")} if roles.group else {}
    keys = group | ({"id": Pick(roles.id, "key")} if roles.id else {})
    form: Literal["number", "shown"] = "number" if clock and clock.is_numeric else "shown"
    rows = source.select(keys | ({"moment": Pick(clock, form)} if clock else {}), where)
    shape = {"keys": keys, "form": form if clock else None, "every_row": source.select(group)}
    times = source.store("times", source.engine.sql("delays/1_times", timed=rows, **shape))
    for fault in source.rows(source.engine.sql("values/2_first_missing", rows=times, sort_key=ROW)):
        assert clock
        expected = "a number, or a time such as 2024-03-31 14:05:00"
        raise source.bad_cell(fault[ROW], clock, expected, "correct it, or choose another --order")
    return times if source.engine is engine else engine.adopt(times)


def _uneven(source: Source, clock: Column | None, fault: dict[str, Any]) -> InputError:
    place = source.place(fault[ROW])
    choices = (
        "give --gaps split to embed each stretch alone, "
        "or --gaps ignore to take the rows as evenly spaced"
    )
    if clock is None:
        return InputError(f"{place}: --where leaves a gap before this row; {choices}")
    time = f"{place}, column {clock.name!r}: the time {source.cell(fault[ROW], clock)}"
    if fault["is_repeat"]:
        return InputError(
            f"{time} is repeated; give --by if there are several series, or --repeats mean, "
            "--repeats first or --repeats last"
        )
    unit = "" if clock.is_numeric else " s"
    return InputError(
        f"{time} comes {fault['elapsed']:,.10g}{unit} after the one before, but the usual step is "
        f"{fault['usual']:,.10g}{unit}; {choices}"
    )
