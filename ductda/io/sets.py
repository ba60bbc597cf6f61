"""Reads the sets that jaccard compares, and packs each into a short list of DOUBLEs, `xs`.

The list starts with the set's size. Then come its bits, 48 to a number. If the sets are small among
very many items, the items' numbers come instead: negative, ascending, and perhaps followed by 0s.
`jaccard` in kernels/distances.py and in sql/expressions/distance.sql reads both.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ductda.engine.base import Query, Table
from ductda.engine.columns import no_rows, numpy_values
from ductda.engine.failures import blamed_on_input
from ductda.errors import InputError
from ductda.io.formats.arrays import arrow_values
from ductda.io.precision import EXACT_INTEGERS
from ductda.io.set_columns import SAMPLED_ROWS, Form, count_flags, set_forms
from ductda.io.source import NUMBERS, ROW, Column, Pick, Source, listed, repeatable

SIZE = "set_size"
"""The one coordinate by which a set is described."""
_WORD_BYTES = 6
_WORD_BITS = 8 * _WORD_BYTES
# Bits serve if they take few words, or so many for each item of the largest set.
_FEW_WORDS, _WORDS_PER_ITEM = 64, 2
_PART_VALUES = 1 << 22
_REMEDY = "correct it, or leave it out with --where or --columns"
_SAY_WHICH = "give flags as booleans, or items as text"

Array = NDArray[Any]


@dataclass(frozen=True)
class Sets:
    """How the column `cells` of a query holds sets, and how they are packed."""

    form: Form
    longest: int
    """The number of flags in each row, or the most items in one."""
    items: pa.Array | None = None
    """The distinct items, ascending; None for flags."""
    are_numbered: bool = False
    are_even: bool = False
    """Whether the lists of items all have one length, and so could be counts."""

    @property
    def dimensions(self) -> int:
        bits = self.longest if self.items is None else len(self.items)
        return 1 + max(1, self.longest if self.are_numbered else -(-bits // _WORD_BITS))

    def __str__(self) -> str:
        if self.items is None:
            return f"{self.longest:,} flags in a row"
        return f"lists of {'numbers' if self.are_numbers else 'words'}"

    def pack(self, rows: pa.Table) -> pa.Table:
        """With x1 (the size), xs and is_faulty in place of `cells`."""
        chunks = rows["cells"]
        cells = chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks()
        is_text = cells.type in (pa.string(), pa.large_string())
        cells = cells.cast(pa.string() if is_text else pa.list_(cells.type.value_type))
        pack = self._flags if self.items is None else self._items
        values, lengths, is_faulty = pack(cells)
        if cells.null_count:
            is_faulty |= cells.is_null().to_numpy(zero_copy_only=False)
        starts = np.r_[0, np.cumsum(lengths)].astype(np.int32)
        added = {
            "x1": arrow_values(values[starts[:-1]]),
            "xs": pa.ListArray.from_arrays(arrow_values(starts), arrow_values(values)),
            "is_faulty": arrow_values(is_faulty.view(np.int8)),
        }
        kept = rows.drop_columns("cells")
        return pa.table([*kept.columns, *added.values()], [*kept.column_names, *added])

    @property
    def are_numbers(self) -> bool:
        return self.items is not None and pa.types.is_integer(self.items.type)

    @property
    def remedy(self) -> str:
        return _SAY_WHICH if self.are_numbers else _REMEDY

    @property
    def expected(self) -> str:
        """What a faulty row is not."""
        if self.items is None:
            return f"a row of {self.longest:,} flags, each 0 or 1"
        if self.are_numbers:
            return "a list of distinct whole numbers, and may be flags or counts"
        return "a list of items with none missing"

    def _flags(self, cells: pa.Array) -> tuple[Array, Array, Array]:
        count, is_text = len(cells), pa.types.is_string(cells.type)
        starts = np.frombuffer(cells.buffers()[1], np.int32, count + 1, 4 * cells.offset)
        is_faulty = np.diff(starts) != self.longest
        flags = np.zeros((count, self.longest), np.uint8)
        if count and not is_faulty.any():
            if is_text:
                given = np.frombuffer(cells.buffers()[2], np.uint8)[starts[0] : starts[-1]] - 48
            else:
                given = _numbers(cells.values[starts[0] : starts[-1]])
            flags = given.reshape(count, -1)
            if given.dtype.kind == "f" or given.view(f"u{given.itemsize}").max() > 1:
                is_faulty = ((flags != 0) & (flags != 1)).any(axis=1)
                flags = flags == 1
        return *self._words(np.packbits(flags, axis=1, bitorder="little")), is_faulty

    def _words(self, packed: Array, sizes: Array | None = None) -> tuple[Array, Array]:
        count, words = len(packed), self.dimensions - 1
        padded = np.zeros((count, words * _WORD_BYTES + 8), np.uint8)
        padded[:, : packed.shape[1]] = packed
        overlapping = np.ndarray((count, words), "<u8", padded, 0, (padded.shape[1], _WORD_BYTES))
        values = np.empty((count, 1 + words))
        values[:, 1:] = bits = overlapping & (1 << _WORD_BITS) - 1
        values[:, 0] = np.bitwise_count(bits).sum(axis=1) if sizes is None else sizes
        return values.ravel(), np.full(count, 1 + words)

    def _items(self, cells: pa.Array) -> tuple[Array, Array, Array]:
        import pyarrow.compute as pc  # Slow to import.

        assert self.items is not None
        count, known = len(cells), len(self.items)
        rows = np.arange(count).repeat(numpy_values(cells.value_lengths().fill_null(0)))
        given, is_faulty = _as_items(cells.flatten()), np.zeros(count, bool)
        is_faulty[rows[given.is_null().to_numpy(zero_copy_only=False)]] = True
        # The items that only a second table has take no place, but count towards the size.
        own = pc.dictionary_encode(given, null_encoding="encode")
        places = numpy_values(pc.index_in(own.dictionary, self.items).fill_null(-1)).astype(int)
        places = np.where(places < 0, known + np.arange(len(places)), places)
        codes, span = numpy_values(own.indices), known + len(places) + 1
        pairs, copies = np.unique(rows * span + places[codes], return_counts=True)
        if pa.types.is_integer(given.type) and len(pairs) < len(rows):
            zeros = np.bincount(rows[_numbers(given) == 0], minlength=count)
            is_faulty |= zeros > 1
            is_faulty[pairs[copies > 1] // span] |= self.are_even
        rows, places = np.divmod(pairs, span)
        sizes, is_known = np.bincount(rows, minlength=count), places < known
        rows, places = rows[is_known], places[is_known]
        if self.are_numbered:
            lengths = np.bincount(rows, minlength=count)
            values = np.insert(places - known, np.cumsum(lengths) - lengths, sizes)
            return values.astype(np.float64), lengths + 1, is_faulty
        packed = np.zeros((count, known // 8 + bool(known % 8)), np.uint8)
        np.bitwise_or.at(packed, (rows, places // 8), (1 << places % 8).astype(np.uint8))
        return *self._words(packed, sizes), is_faulty


def _numbers(values: pa.Array) -> Array:
    """NaN for those that are missing."""
    return values.to_numpy(zero_copy_only=False) if values.null_count else numpy_values(values)


def _as_items(values: pa.Array) -> pa.Array:
    """Text, or numbers as int64: null for a fraction, and for one that may have been rounded."""
    if pa.types.is_floating(values.type):
        numbers = _numbers(values)
        is_whole = (numbers == np.floor(numbers)) & (np.abs(numbers) < EXACT_INTEGERS)
        return pa.array(np.where(is_whole, numbers, 0).astype(np.int64), mask=~is_whole)
    return values.cast(pa.int64(), safe=False) if pa.types.is_integer(values.type) else values


def select_sets(
    source: Source, picks: dict[str, Pick], columns: list[Column], form: Form, where: str | None
) -> Query:
    """`ROW`, the picks, and each set as `cells`: a bit string or a list."""
    cells = {f"c{at}": Pick(column, "value") for at, column in enumerate(columns)}
    if form == "flag" and source.unpack and all(column.kind != "text" for column in columns):
        source, form = replace(source, in_numbers=columns), "list"
        cells = {"c0": Pick(NUMBERS, "value")}
    elif form == "bits":
        cells = {"c0": Pick(columns[0], "shown")}
    rows = source.select(picks | cells, where)
    item = source.engine.schema(rows).field("c0").type.value_type if form == "list" else pa.null()
    cast = None if pa.types.is_integer(item) or pa.types.is_floating(item) else "STRING"
    if item == pa.bool_():
        cast = "TINYINT"
    elif pa.types.is_decimal(item) or (cast and source.in_numbers):
        cast = "DOUBLE"
    shape = {"keys": list(picks), "cells": list(cells), "form": form, "cast": cast}
    return source.engine.sql("input/sets", rows=rows, **shape)


def describe_sets(
    source: Source, columns: list[Column], where: str | None, like: Sets | None = None
) -> Sets:
    """`like` describes another table, with whose sets these are to be compared."""
    form = set_forms(source, columns)[columns[0]] if len(columns) == 1 else "flag"
    flags = len(columns) if form == "flag" else None
    if form in ("bits", "list"):
        pick = Pick(columns[0], "shown" if form == "bits" else "value")
        flags = count_flags([row["cells"] for row in source.span({"cells": pick}, SAMPLED_ROWS)])
    elif form in ("booleans", "numbers"):
        flags = count_flags(_spanned(source, columns, form, 0, SAMPLED_ROWS))
    if form == "written list" or (form == "list" and columns[0].text):
        _check_not_cut_short(source, columns[0])
    sets = Sets(form, flags) if flags else _of_items(source, columns, form, where)
    words = {str(item).lower() for item in (sets.items or pa.nulls(0))[:5].to_pylist()}
    if like is None and words and words <= {"0", "1", "true", "false"}:
        raise InputError(
            f"{source.name}, column {columns[0].name!r}: the lists hold only "
            f"{listed(sorted(words))}, and could be flags or items; give flags as booleans in "
            "lists of one length, or give the items other names"
        )
    if like is None:
        return sets
    if str(sets) != str(like):
        raise InputError(f"{source.name} has {sets}, but the input has {like}; make them alike")
    longest = max(like.longest, sets.longest)
    return replace(sets, longest=longest, items=like.items, are_numbered=like.are_numbered)


def _check_not_cut_short(source: Source, column: Column) -> None:
    for row in source.span({"cell": Pick(column, "shown")}, SAMPLED_ROWS):
        if re.fullmatch(r"\[(\S+ +){3}\.\.\.( +\S+){3}\]", row["cell"] or ""):
            remedy = "NumPy has left out its middle, so save the table again, as Parquet"
            raise source.bad_cell(row[ROW], column, "a whole list", remedy)


def _spanned(source: Source, columns: list[Column], form: Form, first: int, size: int) -> list[Any]:
    rows = select_sets(source, {}, columns, form, None)
    span = source.engine.sql("input/span", rows=rows, first=first, size=size)
    return [row["cells"] for row in source.rows(span)]


def _of_items(source: Source, columns: list[Column], form: Form, where: str | None) -> Sets:
    engine, rows = source.engine, select_sets(source, {}, columns, form, repeatable(where))
    with blamed_on_input(source.name):
        found = engine.fetch(engine.sql("input/set_items", rows=rows))
    items = _as_items(found["item"].combine_chunks())
    shortest, longest = (numpy_values(found[end]) for end in ("shortest", "longest"))
    most = int(longest.max(initial=0))
    are_numbered = len(items) > _WORD_BITS * max(_FEW_WORDS, _WORDS_PER_ITEM * most)
    return Sets(
        form, most, items.drop_null(), are_numbered, bool(shortest.min(initial=most) == most)
    )


def load_sets(
    source: Source, keys: dict[str, Pick], columns: list[Column], where: str | None, sets: Sets
) -> Table:
    """Columns: `ROW`, the keys, x1 and xs."""
    engine, rows = source.engine, select_sets(source, keys, columns, sets.form, where)
    size = max(1, _PART_VALUES // max(sets.longest, sets.dimensions))
    schema = sets.pack(no_rows(engine.schema(rows))).schema
    with blamed_on_input(source.name):
        if source.batches and not (keys or where) and columns == source.columns:
            table = _packed_in_one_pass(source, source.batches(), sets, schema)
        elif engine is engine.local:
            with engine.local.connection.sql(rows.text).to_arrow_reader(size) as batches:
                table = _packed_in_one_pass(source, batches, sets, schema)
        else:
            parts = engine.sql("input/set_parts", rows=rows, size=size)
            table = engine.map_parts("sets", parts, "part", sets.pack, schema)
    for fault in source.rows(engine.sql("input/first_faulty_set", rows=table)):
        raise _bad_set(source, fault[ROW], columns, sets)
    return table


def _packed_in_one_pass(
    source: Source, batches: Iterable[pa.RecordBatch], sets: Sets, schema: pa.Schema
) -> Table:
    """By way of a file, as a connection can run no other query while it streams."""
    engine = source.engine.local
    with TemporaryDirectory(dir=engine.database.scratch.path) as folder:
        path = str(Path(folder) / "sets.arrows")
        with pa.ipc.new_stream(path, schema) as writer:
            for batch in batches:
                writer.write_table(sets.pack(pa.Table.from_batches([batch])).cast(schema))
        with pa.OSFile(path) as file:
            packed = engine.register(pa.ipc.open_stream(file))
            return engine.store("sets", engine.sql("output/all_rows", rows=packed))


def _bad_set(source: Source, row: int, columns: list[Column], sets: Sets) -> InputError:
    if len(columns) > 1:
        [cells] = _spanned(source, columns, "flag", row, 1)
        place = next(at for at, flag in enumerate(cells) if flag not in (0, 1))
        return source.bad_cell(row, columns[place], "0 or 1", _REMEDY)
    return source.bad_cell(row, columns[0], sets.expected, sets.remedy)
