"""`greedy_colouring` and `colour_edges` for the user's own SQL."""

from typing import Any

import numpy as np
import pyarrow as pa

from ductda.engine.functions import SqlFunction
from ductda.errors import InputError
from ductda.kernels.job import Ints
from ductda.runtime.resources import Resources


def _first_fit(orders: Any, adjacencies: Any) -> pa.Array:
    rows = zip(orders, adjacencies, strict=True)
    colourings = [_colours(ids.values, lists.values) for ids, lists in rows]
    return pa.array(colourings, pa.list_(pa.int32()))


def _colours(ids: pa.Array, lists: pa.ListArray) -> Ints:
    import pyarrow.compute as pc

    from ductda.kernels.colouring.conflicts import from_edges
    from ductda.kernels.colouring.greedy import colour_in_order

    if len(ids) != len(lists) or pc.count_distinct(ids).as_py() != len(ids):
        raise InputError(
            "greedy_colouring needs each id once, none NULL, and one list of neighbours for each"
        )
    neighbours = lists.flatten()
    found = pc.index_in(neighbours, ids)
    if unknown := neighbours.filter(pc.and_(found.is_null(), neighbours.is_valid())):
        raise InputError(f"greedy_colouring: the neighbour {unknown[0]} is not among the ids")
    order = np.arange(len(ids), dtype=np.int32)
    owners = order.repeat(lists.value_lengths().fill_null(0).to_numpy())
    is_given = found.is_valid().to_numpy(zero_copy_only=False)
    edges = owners[is_given], found.drop_null().to_numpy().copy()
    return Resources().compute(
        lambda job: colour_in_order(job, from_edges(job, len(ids), lambda: [edges]), order)
    )


FIRST_FIT = SqlFunction(
    "ductda_first_fit",
    _first_fit,
    ["VARCHAR[]", "VARCHAR[][]"],
    "INTEGER[]",
    ["colouring/greedy_colouring", "colouring/colour_edges"],
)
