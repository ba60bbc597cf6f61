"""Reads the points, and beside them the columns and expressions that are lenses or a colour."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ductda.engine.base import Engine, Table
from ductda.engine.failures import blamed_on_input
from ductda.errors import InputError
from ductda.geometry.preparing import read_space
from ductda.geometry.space import Space
from ductda.io.options import InputOptions
from ductda.io.points import open_points
from ductda.io.roles import assign_roles, on_globe_if_degrees
from ductda.io.source import ROW, Column, Pick, Source, may_refer_to
from ductda.runtime.run import Run
from ductda.tools.mapper.lenses import BUILT_IN, split_lenses

_MOST_LENSES = 2
_LENS_KINDS = "a column, a SQL expression, pca1, pca2, density, eccentricity or geodesic"


@dataclass(frozen=True)
class Lensed:
    space: Space
    names: dict[str, str]
    """What the user calls each lens, by its column: lens_1, and perhaps lens_2."""
    built_in: dict[str, str]
    """Those of them that are still to be computed."""
    values: Table | None
    """Columns: vertex, the other lenses, and colour if there is one."""
    colour: Column | None


def read_lensed(
    run: Run, data: Any, reading: InputOptions, lens: Any, colour: str | int | None
) -> Lensed:
    if reading.kind not in (None, "points"):
        raise InputError(f"mapper needs rows with coordinates, not --kind {reading.kind}")
    engine = run.engine
    with open_points(engine, data, reading) as source:
        reading = on_globe_if_degrees(source, reading)
        lenses = {f"lens_{at}": one for at, one in enumerate(_lenses(source, lens), start=1)}
        built_in = {
            column: one.lower()
            for column, one in lenses.items()
            if isinstance(one, str) and BUILT_IN.fullmatch(one.lower())
        }
        given = {column: one for column, one in lenses.items() if column not in built_in}
        _refuse_values(colour, "colour")
        shown = None if colour is None else source.find(colour, "colour")
        if shown and shown not in given.values() and _can_spare(source, reading, shown):
            source = replace(source, reserved=[*source.reserved, shown])
        id_column = assign_roles(source, reading).id
        rows = _select(engine, source, reading, id_column, given, shown) if given or shown else None
        space = read_space(run, source, reading)
    values = None
    if rows:
        tables = {"rows": rows, "vertices": space.vertices.table}
        columns = [*given, "colour"] if shown else [*given]
        values = engine.store("values", engine.sql("mapper/1_by_vertex", columns=columns, **tables))
        engine.drop(rows)
    names = {column: one.name if isinstance(one, Column) else one for column, one in lenses.items()}
    return Lensed(space, names, built_in, values, shown)


def _lenses(source: Source, lens: Any) -> list[Column | str]:
    """A column's name wins over a built-in lens, and over reading it as SQL."""
    by_name = {column.name.strip().lower(): column for column in source.columns}

    def resolved(one: Any) -> Column | str:
        _refuse_values(one, "lens")
        if isinstance(one, bool) or not isinstance(one, str | int) or not str(one).strip():
            raise InputError(f"a lens is {_LENS_KINDS}; got {one!r:.60}")
        if isinstance(one, int) or one.strip().isdigit() or one.strip().lower() in by_name:
            return source.find(one, "lens")
        if one.strip().isidentifier() and not BUILT_IN.fullmatch(one.strip().lower()):
            raise InputError(
                f"{source.name} has no column {one!r}, but {source.shown_names}; "
                f"a lens is {_LENS_KINDS}"
            )
        return one.strip()

    listed: Sequence[Any] = lens if isinstance(lens, list | tuple) else [lens]
    if lens is None:
        return ["geodesic"]
    if isinstance(lens, str) and lens.strip().lower() not in by_name:
        listed = split_lenses(lens)
    if not 1 <= len(listed) <= _MOST_LENSES:
        raise InputError(f"give --lens one or two lenses, not {len(listed):,}")
    return list(map(resolved, listed))


def _refuse_values(given: Any, option: str) -> None:
    """KeplerMapper takes arrays here, so its users will try one."""
    if getattr(given, "ndim", 0):
        raise InputError(
            f"--{option} takes no array; add its values to the table as a column, give that "
            "column's name, and list the coordinates in --columns"
        )


def _can_spare(source: Source, reading: InputOptions, column: Column) -> bool:
    """Colouring by one of two coordinates must not flatten the rows to a line."""
    others = [other for other in assign_roles(source, reading).coordinates if other != column]
    return len(others) > 1 or any(other.kind == "list" for other in others)


def _select(
    engine: Engine,
    source: Source,
    reading: InputOptions,
    id_column: Column | None,
    lenses: dict[str, Column | str],
    colour: Column | None,
) -> Table:
    """Columns: `ROW`, id, the lenses, which are finite, and colour."""
    expressions = {column: one for column, one in lenses.items() if isinstance(one, str)}
    picks = {
        column.name: Pick(column, "value")
        for column in source.columns
        if any(may_refer_to(expression, column.name) for expression in expressions.values())
    }
    for name, one in lenses.items():
        if isinstance(one, Column):
            picks[f"ductda_{name}"] = Pick(one, "number")
    if id_column:
        picks["ductda_id"] = Pick(id_column, "key")
    if colour:
        picks["ductda_colour"] = Pick(colour, "number" if colour.is_numeric else "shown")
    query = source.engine.sql(
        "mapper/0_given",
        rows=source.select(picks, reading.where),
        lenses={name: expressions.get(name, f"ductda_{name}") for name in lenses},
        has_id=id_column is not None,
        colour=colour,
    )
    subject = source.name
    if expressions:
        written = ", ".join(map(repr, expressions.values()))
        subject = f"cannot use --lens {written} on {source.name} (with {source.shown_names})"
    try:
        with blamed_on_input(subject):
            rows = source.engine.store("given", query)
    except InputError as error:
        if not expressions:
            raise
        raise InputError(f"{error}; a lens is {_LENS_KINDS}") from error.__cause__
    remedy = "correct it, or leave the row out with --where"
    for name, one in lenses.items():
        for fault in source.rows(source.engine.sql("mapper/0_first_fault", rows=rows, lens=name)):
            if isinstance(one, Column):
                dates = "" if one.is_numeric else "; for dates, give a --lens such as epoch(day)"
                raise source.bad_cell(fault[ROW], one, "a finite number", remedy + dates)
            raise InputError(
                f"{source.place(fault[ROW])}: the lens {one!r} gives no finite number; {remedy}"
            )
    return rows if source.engine is engine else engine.adopt(rows)
