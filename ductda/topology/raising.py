"""From the simplices of one dimension to those of the next."""

import math
from functools import partial

from ductda.engine.base import Engine, Query, Table

_HASH_BYTES_PER_FACE = 56
# Each slice scans all faces. Past this many slices it is cheaper to let each one spill.
_MOST_SLICES = 64
# From this dimension on, joining on packed keys saves about a tenth of the time.
_PACKED_FROM = 4


def vertex_columns(dim: int) -> list[str]:
    return [f"v{position}" for position in range(dim + 1)]


def raise_to(engine: Engine, dim: int, faces: Table, edges: Table, vertex_count: int) -> Query:
    """The simplices of dimension `dim`, from those of the dimension below and the edges."""
    raised = partial(engine.sql, "rips/6_raise", dim=dim, edges=edges)
    if dim >= _PACKED_FROM:
        per_key = 63 // vertex_count.bit_length()
        values = {"dim": dim, "edges": edges, "vertex_count": vertex_count, "per_key": per_key}
        raised = partial(engine.sql, "rips/cases/packed_raise", **values)
    # Each slice hashes all the edges again, so much smaller slices cost more than spilling does.
    faces_per_slice = max(engine.join_memory / _HASH_BYTES_PER_FACE, edges.rows / 3)
    count = min(_MOST_SLICES, math.ceil(faces.rows / faces_per_slice))
    cut = partial(engine.sql, "rips/cases/slice_faces", faces=faces, slices=count)
    slices = [
        raised(fronts=cut(vertex="v1", slice=i), backs=cut(vertex="v0", slice=i))
        for i in range(count if count > 1 else 0)
    ]
    return Query(raised(fronts=faces, backs=faces).text, slices)
