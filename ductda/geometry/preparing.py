"""From the user's data to coordinates in the form that the metric reads."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from ductda.engine.base import Engine, Query, Relation, Table
from ductda.errors import InputError
from ductda.geometry.space import Metric, Space
from ductda.geometry.vertices import Vertices, describe_input, ids_view, number_vertices
from ductda.io.metric_options import NORMS
from ductda.io.options import InputOptions
from ductda.io.points import MOST_UNLISTED, Points, read_points
from ductda.runtime.result import Lines, Result, Summary
from ductda.runtime.run import Run

# Beyond these, the square of a difference of coordinates may leave the range of a DOUBLE.
_TINY, _HUGE = 1e-120, 1e150
# DuckDB takes seconds to open a view with more columns.
_MOST_VIEW_COLUMNS = 10_000
_MOST_COLUMNS_IF_LONG_TERMS = 16
# For coordinates of size about 1: well above any difference whose square vanishes.
_UNIT_RESOLUTION = 1e-30


class MetricSummary(Summary):
    id: str | None
    metric: str
    period: Sequence[float] | None = None
    standardized: bool | None = None

    def lines(self) -> Lines:
        yield "ids", "row numbers from 0" if self.id is None else f"column {self.id}"
        yield from islice(super().lines(), 1, None)


def read_space(run: Run, data: Any, reading: InputOptions, by: str | int | None = None) -> Space:
    """`data` may also be a source from `open_points`."""
    engine = run.engine
    with run.phase("read"):
        points = read_points(engine, data, reading, by)
        vertices = number_vertices(engine, points)
        space = prepare_space(engine, points, vertices, reading)
    views = {"points": _points_view(engine, points, vertices)}
    read = describe_input(run, vertices, views, columns=points.columns, left_out=points.left_out)
    periods, standardized = space.metric.periods or None, reading.standardize or None
    measured = MetricSummary(points.id_column, reading.metric_name, periods, standardized)
    return replace(space, described=read + Result([measured]))


def _points_view(engine: Engine, points: Points, vertices: Vertices) -> Query:
    if not points.is_listed:
        return ids_view(engine, vertices, dict(zip(points.coordinates, points.names, strict=True)))
    kept, names = vertices.key_names, dict(enumerate(points.columns, start=1))
    if len(names) > _MOST_VIEW_COLUMNS:
        kept, names = kept | {"xs": "coordinates"}, {}
    return engine.sql("points/4_unlist", points=vertices.table, kept=kept, names=names)


def prepare_space(
    engine: Engine, points: Points, vertices: Vertices, options: InputOptions
) -> Space:
    metric = _metric(points, options)
    # Different coordinates are never closer than this.
    resolution = max(points.least_magnitude * 1e-17, 1e-300)
    space = Space(
        vertices=vertices,
        table=vertices.table,
        count=vertices.count,
        metric=metric,
        names=points.names,
        ranges=points.ranges,
        resolution=resolution,
        plan=options.plan,
        column_names=points.names,
        id_column=points.id_column,
    )
    if metric.of_sets:
        return space
    if options.standardize:
        space = _standardized(engine, space, points.coordinates)
    if metric.listed != points.is_listed or metric.periods:
        layout = engine.sql(
            "space/6_layout",
            points=space.table,
            keys=space.keys,
            coordinates=points.coordinates,
            metric=metric,
        )
        space = _moved(engine, space, engine.store("space", layout))
    if metric.periods:
        ranges = [
            (low, high) if max(-low, high) < period else (-period, period)
            for (low, high), period in zip(space.ranges, metric.periods, strict=True)
        ]
        return replace(space, ranges=ranges)
    if metric.name in NORMS:
        return space
    _check_fit(engine, points, space)
    space = _on_globe(engine, space) if metric.name == "haversine" else _directions(engine, space)
    return replace(space, ranges=[(-1.0, 1.0)] * len(space.names), resolution=_UNIT_RESOLUTION)


def _metric(points: Points, options: InputOptions) -> Metric:
    if points.sets:
        return Metric("jaccard", points.sets.dimensions, listed=True)
    count, periods = len(points.columns), options.periods
    named = f"{points.source} has {count} coordinate{'s' * (count != 1)}"
    if options.metric_name == "haversine" and count != 2:
        raise InputError(f"{named}; haversine needs two: give --columns LATITUDE,LONGITUDE")
    if options.metric_name == "correlation" and count < 2:
        raise InputError(f"{named}; correlation needs two or more in each row")
    if len(periods) not in (0, 1, count):
        raise InputError(f"{named} but --period has {len(periods)}; give one, or one for each")
    extreme = (
        options.metric_name in NORMS
        and not options.standardize
        and (
            min([points.least_magnitude, *periods]) < _TINY
            or any(high - low > _HUGE for low, high in points.ranges)
        )
    )
    most_columns = _MOST_COLUMNS_IF_LONG_TERMS if extreme or periods else MOST_UNLISTED
    return Metric(
        options.metric_name,
        count,
        listed=count > most_columns,
        periods=tuple(periods * count if len(periods) == 1 else periods)
        * any(map(math.isfinite, periods)),
        extreme=extreme,
    )


def _moved(engine: Engine, space: Space, table: Table) -> Space:
    """The space on its next table. The last one is freed, unless it is the input."""
    if isinstance(space.table, Table) and space.table != space.vertices.table:
        engine.drop(space.table)
    return replace(space, table=table)


def _standardized(engine: Engine, space: Space, coordinates: list[str]) -> Space:
    """Each group by itself, as if it were the whole input."""
    shape = {"coordinates": coordinates, "keys": space.keys[1:]}

    def step(file: str, points: Relation, **values: Any) -> Table:
        query = engine.sql(f"space/{file}", points=points, **shape, **values)
        return engine.store("standardized", query)

    is_listed = coordinates == ["xs"]
    ranges_file, means_file = (
        ("listed_ranges", "listed_means") if is_listed else ("2_ranges", "4_means")
    )
    ranges = step(ranges_file, space.table)
    space = _moved(engine, space, step("3_unit_interval", space.table, ranges=ranges))
    for squared in (False, True):
        means = step(means_file, space.table, squared=squared)
        space = _moved(engine, space, step("5_adjust", space.table, means=means, squared=squared))
    ends = engine.row(
        engine.sql(f"space/{ranges_file}", points=space.table, coordinates=coordinates, keys=[])
    )
    if is_listed:
        bounds = list(zip(ends["lows"], ends["highs"], strict=True))
    else:
        bounds = [(ends[f"low_{x}"], ends[f"high_{x}"]) for x in coordinates]
    return replace(space, ranges=bounds, resolution=_UNIT_RESOLUTION)


def _check_fit(engine: Engine, points: Points, space: Space) -> None:
    on_globe = space.metric.name == "haversine"
    if on_globe and max(map(abs, points.ranges[0])) <= 90:
        return
    query = engine.sql(
        "space/1_first_misfit",
        points=space.table,
        vertices=space.vertices.table,
        metric=space.metric,
        grouped=points.group_column is not None,
    )
    for misfit in engine.rows(query):
        row = f"row {misfit['id'] + 1}" if points.id_column is None else f"id {misfit['id']!r}"
        if points.group_column is not None:
            row += f" of group {misfit['grp']!r}"
        if on_globe:
            raise InputError(
                f"{points.source}, {row}, column {points.columns[0]!r}: the latitude is outside "
                "-90 to 90; give --columns as latitude, then longitude, in degrees"
            )
        if space.metric.name == "correlation":
            raise InputError(
                f"{points.source}, {row}: its values are all equal, so it has no correlation with "
                "another row; leave it out with --where"
            )
        raise InputError(
            f"{points.source}, {row}: a zero vector has no direction, so no "
            f"{space.metric.name} distance; leave it out with --where"
        )


def _on_globe(engine: Engine, space: Space) -> Space:
    query = engine.sql("space/7_globe", points=space.table, keys=space.keys)
    space = _moved(engine, space, engine.store("space", query))
    names = ["globe x", "globe y", "globe z"]
    return replace(space, metric=Metric("haversine", len(names)), names=names)


def _directions(engine: Engine, space: Space) -> Space:
    metric = space.metric
    for euclidean in (False, True):
        query = towards_unit_vectors(engine, space.table, metric, space.keys, euclidean)
        space = _moved(engine, space, engine.store("space", query))
    return replace(space, metric=replace(metric, name=metric.name.replace("correlation", "cosine")))


def towards_unit_vectors(
    engine: Engine, rows: Relation, metric: Metric, keys: list[str], euclidean: bool
) -> Query:
    """One of two steps, of which the second is `euclidean`.

    Dividing by the largest coordinate first keeps the squares in range, and gives exact multiples
    of a vector the same bits. Subtracting the first coordinate does the same for a common offset.
    """
    if metric.name == "correlation":
        rows = engine.sql("space/7_centre", points=rows, keys=keys, metric=metric, mean=euclidean)
    sized = engine.sql("space/7_sizes", points=rows, metric=metric, euclidean=euclidean)
    return engine.sql("space/8_divide", points=sized, keys=keys, metric=metric)
