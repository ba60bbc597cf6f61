"""Reads the input and the table of `--against` into one space, to find the pairs between them."""

from dataclasses import replace
from typing import Any

import pyarrow as pa

from ductda.engine.base import Engine, Relation
from ductda.errors import InputError, LimitError
from ductda.geometry.preparing import MetricSummary, prepare_space
from ductda.geometry.space import Space
from ductda.geometry.vertices import (
    MOST_VERTICES,
    Vertices,
    describe_input,
    ids_view,
    number_vertices,
    one_side,
)
from ductda.io.options import InputOptions
from ductda.io.points import Points, read_points
from ductda.runtime.result import Lines, Result, Summary
from ductda.runtime.run import Run

_SHOWN_COLUMNS = 6


class AgainstSummary(Summary):
    against: str
    against_points: int

    def lines(self) -> Lines:
        yield "against", f"{self.against} ({self.against_points:,} points)"


def read_two_tables(
    run: Run, data: Any, against: Any, reading: InputOptions, by: str | int | None
) -> Space:
    """The options apply to both tables, except that `where` filters only the first."""
    if reading.gives_distances:
        raise InputError(f"--against needs points, not --kind {reading.kind}; leave it out")
    engine = run.engine
    with run.phase("read"):
        points = read_points(engine, data, reading, by)
        first = number_vertices(engine, points)
        others = _read_matching(engine, against, replace(reading, where=None), by, points)
        second = number_vertices(engine, others)
        both = _numbered_together(
            engine, first, second, ["xs"] if points.sets else points.coordinates
        )
        ranges = [
            (min(a[0], b[0]), max(a[1], b[1]))
            for a, b in zip(points.ranges, others.ranges, strict=True)
        ]
        least = min(points.least_magnitude, others.least_magnitude)
        merged = replace(
            points, source=both.source, id_column="id", ranges=ranges, least_magnitude=least
        )
        space = prepare_space(engine, replace(merged, sets=others.sets), both, reading)
    views = {"points": ids_view(engine, first)}
    read = describe_input(run, first, views, columns=points.columns, left_out=points.left_out)
    periods, standardized = space.metric.periods or None, reading.standardize or None
    measured = MetricSummary(points.id_column, reading.metric_name, periods, standardized)
    summary = Result([AgainstSummary(second.source, second.count), measured])
    return replace(space, id_column=points.id_column, described=read + summary)


def split_space(engine: Engine, space: Space) -> list[Space]:
    """The points of each of the two tables. They keep their numbers."""
    return [
        replace(space, table=one_side(engine, space.vertices, space.table, side), count=own.count)
        for side, own in enumerate(space.vertices.sides or ())
    ]


def _read_matching(
    engine: Engine, data: Any, reading: InputOptions, by: str | int | None, first: Points
) -> Points:
    """Coordinates are matched by name in any letter case, or by position if they share no name."""
    points = read_points(engine, data, reading, by, first.sets)
    ours, theirs, others = (
        [name.strip().lower() for name in names]
        for names in (first.columns, points.columns, points.left_out)
    )
    if ours == theirs or (first.sets and 1 in (len(ours), len(theirs))):
        return points
    if reading.columns is None and set(ours) <= {*theirs, *others}:
        return read_points(engine, data, replace(reading, columns=first.columns), by, first.sets)
    by_position = reading.columns is not None or set(ours).isdisjoint(theirs)
    if len(ours) != len(theirs) or not by_position:
        raise InputError(
            f"{first.source} has the coordinates {_listed(first.columns)}, but {points.source} has "
            f"{_listed(points.columns)}; choose those that both have with --columns"
        )
    return points


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _SHOWN_COLUMNS:,} more" if names[_SHOWN_COLUMNS:] else ""
    return ", ".join(names[:_SHOWN_COLUMNS]) + more


def _numbered_together(
    engine: Engine, first: Vertices, second: Vertices, coordinates: list[str]
) -> Vertices:
    source, count = f"{first.source} or {second.source}", first.count + second.count
    if count > MOST_VERTICES:
        raise LimitError(f"the two tables have {count:,} points; the most is {MOST_VERTICES:,}")
    table: Relation = engine.sql("against/1_both", sides=(first, second), coordinates=coordinates)
    group_count = 1
    if first.group_column is not None:
        _check_group_types(engine, first, second)
        distinct = engine.sql("points/1_groups", points=table)
        ranked = engine.rank("groups", distinct, ["grp"], "group_number")
        groups, group_count = engine.keep_input("groups", ranked), ranked.rows
        table = engine.sql("points/1_members", points=table, groups=groups)
    return replace(
        first,
        source=source,
        table=table,
        count=count,
        first_id=None,
        id_bytes=max(first.id_bytes, second.id_bytes),
        id_length=max(first.id_length, second.id_length),
        group_count=group_count,
        sides=(first, second),
    )


def _check_group_types(engine: Engine, first: Vertices, second: Vertices) -> None:
    ours, theirs = (
        engine.schema(engine.sql("output/all_rows", rows=side.table)).field("grp").type
        for side in (first, second)
    )
    are_numbers = all(pa.types.is_integer(t) or pa.types.is_floating(t) for t in (ours, theirs))
    if ours != theirs and not are_numbers:
        raise InputError(
            f"the group column {first.group_column} is {ours} in {first.source} and {theirs} in "
            f"{second.source}; give it one type in both"
        )
