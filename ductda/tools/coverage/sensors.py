"""The sensors and who hears whom, from coordinates, distances or a bare list of pairs."""

from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine, Table
from ductda.engine.columns import numpy_values
from ductda.errors import InputError
from ductda.geometry.distances import Distances, describe_edges, number_edges, read_geometry
from ductda.geometry.preparing import read_space
from ductda.geometry.search.edges import EdgeSearch, plan_edges
from ductda.geometry.space import Space
from ductda.geometry.vertices import Vertices
from ductda.io.edge_lists import EdgeList, read_edge_list
from ductda.io.options import InputOptions
from ductda.io.roles import LATITUDE, LONGITUDE
from ductda.kernels.job import Floats, Ints
from ductda.runtime.run import Run

# Nobody asks whether sensors cover a field narrower than this share of their range.
_NARROWEST_FIELD = 0.1


def plan_network(
    run: Run, data: Any, fence: list[str], broadcast: float, reading: InputOptions
) -> EdgeSearch:
    if reading.kind == "edges":
        return _plan_listed(run, data, broadcast, reading)
    if reading.kind == "adjacency":
        return _plan_heard(run, _read_pairs(run, data, reading), broadcast)
    if reading.gives_distances:
        return _plan_measured(run, data, broadcast, reading)
    # Degrees get their own refusal below, since no --metric would settle it.
    space = read_space(run, data, replace(reading, metric="euclidean"))
    source, count = space.vertices.source, len(space.names)
    if count != 2:
        raise InputError(f"coverage needs two coordinates, but {source} has {count}; use --columns")
    # Two columns of numbers that are no map of the sensors could certify a gap.
    _refuse_degrees(space)
    if reading.kind is None:
        _refuse_other_unit(space, broadcast)
        _refuse_pairs(run, space, fence)
    return plan_edges(run, space, broadcast)


def fetch_points(engine: Engine, vertices: Vertices) -> Floats:
    """[vertex] -> x, y."""
    query = engine.sql("coverage/columns", rows=vertices.table, columns=["vertex", "x1", "x2"])
    vertex, *coordinates = (numpy_values(column) for column in engine.fetch(query).columns)
    points = np.empty((vertices.count, 2))
    points[vertex] = np.column_stack(coordinates)
    return points


def fetch_edges(engine: Engine, edges: Table) -> tuple[Ints, Ints]:
    rows = engine.fetch(engine.sql("coverage/columns", rows=edges, columns=["v0", "v1"]))
    return numpy_values(rows["v0"]).astype(np.int32), numpy_values(rows["v1"]).astype(np.int32)


def _plan_measured(run: Run, data: Any, broadcast: float, reading: InputOptions) -> EdgeSearch:
    given = cast(Distances, read_geometry(run, data, reading, eps=broadcast))
    apart = run.engine.sql("coverage/1_apart", edges=given.edges)
    return plan_edges(run, replace(given, edges=apart), broadcast)


def _plan_listed(run: Run, data: Any, broadcast: float, reading: InputOptions) -> EdgeSearch:
    """A list of nothing but pairs says who hears whom. Lengths are never passed over unasked."""
    columns = reading.columns.split(",") if isinstance(reading.columns, str) else reading.columns
    if columns is not None and len(columns) == 2:
        return _plan_heard(run, _read_pairs(run, data, reading), broadcast)
    try:
        return _plan_measured(run, data, broadcast, reading)
    except InputError as error:
        is_pipe = isinstance(data, str | Path) and Path(data).is_fifo()  # It cannot be read again.
        if is_pipe or (pairs := _read_pairs(run, data, reading)).left_out:
            raise InputError(
                f"{error}; or --columns SRC,DST if each row is a pair that hears each other"
            ) from None
    return _plan_heard(run, pairs, broadcast)


def _read_pairs(run: Run, data: Any, reading: InputOptions) -> EdgeList:
    with run.phase("read"):
        return read_edge_list(run.engine, data, reading)


def _plan_heard(run: Run, pairs: EdgeList, broadcast: float) -> EdgeSearch:
    engine = run.engine
    with run.phase("read"):
        vertices, numbered = number_edges(engine, pairs)
    edges = engine.sql("coverage/1_heard", edges=numbered, broadcast=broadcast)
    heard = Distances(vertices, edges, pairs.table.rows, describe_edges(run, vertices, pairs))
    return plan_edges(run, heard, broadcast)


def _refuse_degrees(space: Space) -> None:
    """In degrees, with radii in metres, every sensor would hear every other."""
    named = all(any(angle.search(name) for name in space.names) for angle in (LATITUDE, LONGITUDE))
    if named and np.abs(space.ranges).max() <= 360:
        raise InputError(
            f"{space.vertices.source}: {space.names[0]!r} and {space.names[1]!r} look like "
            "degrees, and coverage is proved only in the plane; project them to the unit of "
            "--broadcast, and call them x and y"
        )


def _refuse_other_unit(space: Space, broadcast: float) -> None:
    """Kilometres, or degrees called x and y, with radii in metres."""
    width = max(high - low for low, high in space.ranges)
    if 0 < width < _NARROWEST_FIELD * broadcast:
        raise InputError(
            f"{space.vertices.source}: the whole field is {width:.3g} wide, far less than "
            f"--broadcast {broadcast}; give the coordinates in the same unit, not in degrees, "
            "or --kind points if they are right"
        )


def _refuse_pairs(run: Run, space: Space, fence: list[str]) -> None:
    """A list of who hears whom gives itself away: it has a row for each side of the fence."""
    try:
        tail = np.array(" ".join(fence).split(), float)
    except ValueError:
        return
    sides = np.sort([tail, np.roll(tail, -1)], axis=0)
    low, high = sides[:, sides[0] != sides[1]].copy()
    if len(low) < 3:
        return
    engine = run.engine
    named = engine.upload("named_sides", pa.table({"low": low, "high": high}))
    query = engine.sql("coverage/1_unlisted_sides", sides=named, points=space.vertices.table)
    if not engine.row(query)["unlisted"]:
        raise InputError(
            f"{space.vertices.source} has a row for each side of the fence, as a list of who hears "
            "whom does; give --kind edges, or --kind points if its rows are coordinates"
        )
