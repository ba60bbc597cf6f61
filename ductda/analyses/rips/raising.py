"""From the simplices of one dimension to those of the next."""

import math

from ductda.engine.base import Engine, Query, Table

_HASH_BYTES_PER_FACE = 56
# Each slice scans all faces. Past this many slices it is cheaper to let each one spill.
_MOST_SLICES = 64


def vertex_columns(dim: int) -> list[str]:
    return [f"v{position}" for position in range(dim + 1)]


def raise_to(engine: Engine, dim: int, faces: Table, edges: Table, vertex_count: int) -> Query:
    """The simplices of dimension `dim`, from those of the dimension below and the edges."""
    columns = vertex_columns(dim - 1)
    per_key = 63 // vertex_count.bit_length()
    keys = [
        (columns[1:][start : start + per_key], columns[:-1][start : start + per_key])
        for start in range(0, dim - 1, per_key)
    ]

    def sliced(slice_: int, slices: int) -> Query:
        return engine.sql(
            "rips/6_raise",
            dim=dim,
            faces=faces,
            edges=edges,
            keys=keys,
            vertex_count=vertex_count,
            slice=slice_,
            slices=slices,
        )

    # Each slice hashes all the edges again, so much smaller slices cost more than spilling does.
    faces_per_slice = max(engine.join_memory / _HASH_BYTES_PER_FACE, edges.rows / 3)
    slices = min(_MOST_SLICES, math.ceil(faces.rows / faces_per_slice))
    return Query(sliced(0, 1).text, [sliced(i, slices) for i in range(slices) if slices > 1])
