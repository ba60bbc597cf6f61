"""Wide tables, whose columns reach DuckDB as a few lists.

DuckDB's time to plan a query grows with the square of the number of columns that it can see, and
it keeps blocks of memory for each. A list is one column, however long it is.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from ductda.engine.base import Query, Relation, Table
from ductda.engine.duck import DuckDBEngine
from ductda.io.limits import check_columns
from ductda.io.source import ROW, Column, Source, Unpack, typed_columns

MOST_UNPACKED_COLUMNS = 256
"""Of text, arrays and frames, which pass through Python anyway."""
MOST_SCANNED_COLUMNS = 1000
"""Of what DuckDB reads by itself: Parquet, JSON and its own tables."""
_BATCH_VALUES, _LEAST_BATCH_ROWS = 1 << 20, 128


def packed_source(
    engine: DuckDBEngine, name: str, schema: pa.Schema, batches: Iterable[pa.RecordBatch]
) -> Source:
    """The batches are read once. They have `ROW` and then the user's columns, by distinct names."""
    check_columns(name, len(schema) - 1)
    packing = Packing(schema)
    rows = engine.register(pa.RecordBatchReader.from_batches(packing.schema, packing.pack(batches)))
    stored = engine.store("source", engine.sql("output/all_rows", rows=rows))
    # The rows passed through buffers several times their size, which the allocators would keep.
    pa.default_memory_pool().release_unused()
    pa.system_memory_pool().release_unused()
    loose = typed_columns(engine.schema(engine.sql("output/all_rows", rows=stored)))
    as_duckdb_sees = {column.name: column for column in loose}
    columns = [as_duckdb_sees.get(column.name, column) for column in typed_columns(schema)]
    unpack = unpack_lists(engine, packing.lists)
    return Source(engine, stored, name, columns, size=stored.rows, unpack=unpack)


def packed_if_wide(source: Source) -> Source:
    """For a wide source that no reader has packed: one query sees all its columns, and no other."""
    engine, is_narrow = source.engine.local, len(source.columns) <= MOST_SCANNED_COLUMNS
    if is_narrow or source.unpack or source.engine is not engine:
        return source
    check_columns(source.name, len(source.columns))
    packing = Packing(engine.schema(engine.sql("output/all_rows", rows=source.relation)))
    loose = [name for name in packing.schema.names if name not in packing.lists]
    query = engine.sql("input/pack", rows=source.relation, loose=loose, lists=packing.lists)
    stored = source.store("source", query)
    if isinstance(source.relation, Table):
        engine.drop(source.relation)
    unpack = unpack_lists(engine, packing.lists)
    return replace(source, relation=stored, size=stored.rows, unpack=unpack)


def unpack_lists(engine: DuckDBEngine, lists: Mapping[str, Sequence[str]]) -> Unpack:
    """`lists` has, for each list column of the relation, the names of its items."""
    places = {name: (pack, at) for pack, names in lists.items() for at, name in enumerate(names, 1)}

    def unpack(rows: Relation | str, named: Sequence[Column], listed: Sequence[Column]) -> Query:
        packs = list(dict.fromkeys(places[c.name][0] for c in listed if c.name in places))
        loose = [column.name for column in listed if column.name not in places]
        joined = [*(name for pack in packs for name in lists[pack]), *loose]
        position = {name: at for at, name in enumerate(joined, start=1)}
        wanted = [column.name for column in listed]
        return engine.sql(
            "input/unpack",
            rows=rows,
            named={column.name: places.get(column.name) for column in named},
            packs=packs,
            loose=loose,
            positions=None if wanted == joined else [position[name] for name in wanted],
        )

    return unpack


class Packing:
    """Joins the columns of each plain type into one list of that type; the others stay."""

    def __init__(self, schema: pa.Schema) -> None:
        by_type: dict[pa.DataType, list[int]] = defaultdict(list)
        self._loose: list[int] = []
        for at, item in enumerate(schema):
            is_packed = item.name != ROW and _is_plain(item.type)
            (by_type[item.type] if is_packed else self._loose).append(at)
        self._packed = {f"ductda_list_{n}": places for n, places in enumerate(by_type.values())}
        names = schema.names
        self.lists = {pack: [names[at] for at in places] for pack, places in self._packed.items()}
        lists = [(pack, pa.large_list(of)) for pack, of in zip(self._packed, by_type, strict=True)]
        self.schema = pa.schema([*map(schema.field, self._loose), *lists])
        # Few enough rows to hold, and enough to repay Python's work for each column.
        self._batch_rows = max(_LEAST_BATCH_ROWS, _BATCH_VALUES // len(schema))

    def pack(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            for start in range(0, len(batch), self._batch_rows):
                columns = batch[start : start + self._batch_rows].columns
                lists = [_rows_of([columns[at] for at in pack]) for pack in self._packed.values()]
                arrays = [*(columns[at] for at in self._loose), *lists]
                yield pa.RecordBatch.from_arrays(arrays, schema=self.schema)


def as_lists(values: pa.Array, width: int) -> pa.Array:
    """Each `width` consecutive values as one list."""
    return pa.LargeListArray.from_arrays(_integers(np.arange(0, len(values) + 1, width)), values)


def _rows_of(columns: list[pa.Array]) -> pa.Array:
    values = pa.concat_arrays(columns)
    by_row = np.arange(len(values)).reshape(len(columns), -1).T.ravel()
    return as_lists(values.take(_integers(by_row)), len(columns))


def _integers(values: np.ndarray) -> pa.Array:
    return pa.Array.from_buffers(pa.int64(), len(values), [None, pa.py_buffer(values)])


def _is_plain(of: pa.DataType) -> bool:
    texts = (pa.string(), pa.large_string())
    return pa.types.is_integer(of) or of in (pa.float32(), pa.float64(), pa.bool_(), *texts)
