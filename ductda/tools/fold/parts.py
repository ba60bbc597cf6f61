"""Lifts consecutive parts of a table side by side, and merges them in the order of the rows."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ductda.engine import parts
from ductda.engine.base import Engine, Query, Table
from ductda.io.source import ROW
from ductda.monoids.base import Monoid
from ductda.runtime.run import Run
from ductda.tools.fold.reading import GROUP

Lifted = list[tuple[Any, Monoid]]
"""Each group of a part, with the summary of its rows there."""

_PICKLED = pa.schema({"part": pa.int64(), "lifted": pa.binary()})


@dataclass(frozen=True)
class Lifter:
    """Turns one part into the arrays that the monoid takes, and lifts them."""

    monoid: Monoid
    columns: Sequence[str]
    row_shape: Sequence[int] = ()
    """If the input was an array of three or more axes, the shape of one row."""

    def __call__(self, part: pa.Table) -> Lifted:
        if GROUP not in part.column_names:
            return [(None, self._lift(part.sort_by(ROW)))]
        part = part.sort_by("place")
        groups = part[GROUP].to_numpy()
        starts = [0, *(np.flatnonzero(groups[1:] != groups[:-1]) + 1).tolist(), len(groups)]
        return [(part[GROUP][a].as_py(), self._lift(part[a:b])) for a, b in pairwise(starts)]

    def _lift(self, rows: pa.Table) -> Monoid:
        arrays = [_array(rows[name]) for name in self.columns]
        if names := self.monoid.reads_columns:
            return self.monoid.lift(dict(zip(names, arrays, strict=True)))
        values = arrays[0] if len(arrays) == 1 else _side_by_side(arrays)
        return self.monoid.lift(values.reshape(-1, *self.row_shape) if self.row_shape else values)


def fold_groups(run: Run, rows: Table, lifter: Lifter, size: int, grouped: bool) -> dict[Any, Any]:
    """The summary of each group that has rows; without groups, under the key None."""
    engine = run.engine
    if grouped:
        rows = engine.rank("ranked", rows, [GROUP, ROW], "place")
    number = "place" if grouped else ROW
    parted = engine.sql("fold/2_parts", rows=rows, number_column=number, part_size=size)
    if engine is engine.local:
        lifted = _on_threads(engine, parted, lifter, run.resources.threads)
    else:
        lifted = _on_executors(engine, parted, lifter)
    totals: dict[Any, Monoid] = {}
    for part in lifted:
        for group, summary in part:
            if group not in totals:
                # A start of its own for each group, in case the user's `merge` works in place.
                totals[group] = lifter.monoid.identity().merge(lifter.monoid)
            totals[group] = totals[group].merge(summary)
    return totals


def _on_threads(engine: Engine, parted: Query, lifter: Lifter, threads: int) -> Iterator[Lifted]:
    """Nothing is pickled, and only one part for each thread waits in memory."""
    in_order = engine.batches(engine.sql("output/by_part", rows=parted, part_column="part"))
    waiting: deque[Future[Lifted]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for part in parts.split(in_order, "part"):
            waiting.append(pool.submit(lifter, part))
            if len(waiting) > threads:
                yield waiting.popleft().result()
        yield from (each.result() for each in waiting)


def _on_executors(engine: Engine, parted: Query, lifter: Lifter) -> Iterator[Lifted]:
    # Spark's own pickler knows a notebook's class again when it comes back from an executor.
    from pyspark import cloudpickle

    dumps: Callable[[Lifted], bytes] = cloudpickle.dumps

    def lift(part: pa.Table) -> pa.Table:
        return pa.table({"part": part["part"][:1], "lifted": [dumps(lifter(part))]})

    pickled = engine.map_parts("lifted", parted, "part", lift, _PICKLED)
    for batch in engine.batches(engine.sql("output/by_part", rows=pickled, part_column="part")):
        yield from (cloudpickle.loads(each.as_py()) for each in batch["lifted"])


def _side_by_side(arrays: list[NDArray[Any]]) -> NDArray[Any]:
    """Unlike columns, such as dates and numbers, have no common type but Python objects."""
    kinds = {array.dtype.kind for array in arrays}
    if len(kinds) > 1 and not kinds <= set("biuf"):
        # NumPy would turn a time in nanoseconds into an integer.
        arrays = [
            np.fromiter(a, object) if a.dtype == "M8[ns]" else a.astype(object) for a in arrays
        ]
    return np.column_stack(arrays)


def _array(column: pa.ChunkedArray) -> NDArray[Any]:
    """Lists of one length become the rows of an array; others stay an array of arrays."""
    values: NDArray[Any] = column.to_numpy()
    is_even = isinstance(values[0], np.ndarray) and len({len(row) for row in values}) == 1
    return np.stack(list(values)) if is_even else values
