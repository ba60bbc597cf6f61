"""Two columns of numbers that are no map of the sensors, and so could certify a gap."""

import numpy as np
import pyarrow as pa

from ductda.errors import InputError
from ductda.geometry.space import Space
from ductda.io.roles import LATITUDE, LONGITUDE
from ductda.runtime.run import Run

# Nobody asks whether sensors cover a field narrower than this share of their range.
_NARROWEST_FIELD = 0.1


def refuse_degrees(space: Space) -> None:
    """In degrees, with radii in metres, every sensor would hear every other."""
    named = all(any(angle.search(name) for name in space.names) for angle in (LATITUDE, LONGITUDE))
    if named and np.abs(space.ranges).max() <= 360:
        raise InputError(
            f"{space.vertices.source}: {space.names[0]!r} and {space.names[1]!r} look like "
            "degrees, and coverage is proved only in the plane; project them to the unit of "
            "--broadcast, and call them x and y"
        )


def refuse_other_unit(space: Space, broadcast: float) -> None:
    """Kilometres, or degrees called x and y, with radii in metres."""
    width = max(high - low for low, high in space.ranges)
    if 0 < width < _NARROWEST_FIELD * broadcast:
        raise InputError(
            f"{space.vertices.source}: the whole field is {width:.3g} wide, far less than "
            f"--broadcast {broadcast}; give the coordinates in the same unit, not in degrees, "
            "or --kind points if they are right"
        )


def refuse_pairs(run: Run, space: Space, fence: list[str]) -> None:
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
