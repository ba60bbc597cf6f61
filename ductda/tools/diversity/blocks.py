"""Reads a stream once, as checked blocks of coordinates that are ready for the metric."""

import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pyarrow as pa

from ductda.engine.base import Query
from ductda.engine.failures import blamed_on_input
from ductda.errors import InputError
from ductda.geometry.preparing import MetricSummary, prepare_space
from ductda.geometry.vertices import InputSummary, number_vertices
from ductda.io.options import InputOptions
from ductda.io.points import (
    coordinate_picks,
    in_stored_columns,
    no_rows,
    read_points,
    stored_columns,
)
from ductda.io.precision import EXACT_INTEGERS, rounded
from ductda.io.roles import assign_roles
from ductda.io.source import ROW, Column, Pick
from ductda.io.streams import in_blocks, open_stream
from ductda.kernels.job import Flags
from ductda.runtime.result import Result
from ductda.runtime.run import Run
from ductda.tools.diversity.delegates import with_categories
from ductda.tools.diversity.pool import whole_row_picks, whole_rows
from ductda.tools.diversity.request import Request

_BLOCK_ROWS, _BLOCK_VALUES = 1 << 17, 1 << 22
_METRIC_FAULTS = {
    "latitude": "the latitude is outside -90 to 90; give --columns as latitude, then longitude",
    "direction": "a zero vector has no direction; leave it out with --where",
}


class Blocks:
    """Columns: vertex (the row number), id, the metric's, and what the request needs."""

    def __init__(self, run: Run, request: Request, data: Any, reading: InputOptions) -> None:
        self._run, self._options, self._data, self._reading = run, request.options, data, reading

    def __enter__(self) -> Self:
        engine, category = self._run.engine.local, self._options.category
        with ExitStack() as opened:
            head, self._source = opened.enter_context(
                open_stream(engine, self._data, self._reading)
            )
            reserved = [] if category is None else [head.find(category, "category")]
            self._head = head = replace(head, reserved=reserved)
            self._roles = assign_roles(head, self._reading)
            self._picks: dict[str, Pick] = {}
            self._lengths: dict[str, int] = {}
            numbers = [pick for c in self._roles.coordinates for pick in self._numbers(c)]
            self._coordinates = {f"x{at}": pick for at, pick in enumerate(numbers, start=1)}
            # The metric, and any objection to the options, is that of one point of this width.
            sample = read_points(engine, np.ones((1, len(numbers))), InputOptions())
            sample = replace(sample, source=head.name)
            vertices = number_vertices(engine, sample)
            self.metric = prepare_space(engine, sample, vertices, self._reading).metric
            self._opened = opened.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

    def __iter__(self) -> Iterator[pa.Table]:
        size = self._options.part_size or min(_BLOCK_ROWS, _BLOCK_VALUES // self.metric.dimensions)
        journal, ids, points = self._run.journal, 0, 0
        with blamed_on_input(self._source.name):
            for block in in_blocks(self._run.engine.local, self._query(), size):
                if block["fault"].null_count < len(block):
                    raise self._error(block.filter(block["fault"].is_valid()))
                if journal.notes_inputs:
                    ids = zlib.crc32("".join(map(repr, block["id"].to_pylist())).encode(), ids)
                    points = zlib.crc32(self.metric.matrix(block).tobytes(), points)
                yield block.drop_columns("fault")
        journal.inputs.add(f"stream_{ids:08x}{points:08x}")
        self._run.input_is_read()

    @staticmethod
    def has_id(block: pa.Table, ids: list[str]) -> Flags:
        import pyarrow.compute as pc

        return np.asarray(pc.is_in(block["id"].cast(pa.string()), pa.array(ids)))

    def no_rows(self) -> InputError:
        return no_rows(self._source, self._reading.where)

    def describe(self, count: int) -> Result:
        used = {self._roles.id, *self._roles.coordinates}
        columns = list(map(_label, self._coordinates.values()))
        left_out = [column.name for column in self._source.columns if column not in used]
        read = InputSummary(self._source.name, count, columns=columns, left_out=left_out)
        return Result([read, MetricSummary(self._id_column, self._reading.metric_name)])

    @property
    def name(self) -> str:
        return self._source.name

    def other_columns(self, rows: pa.Table) -> dict[str, Any]:
        return whole_rows(self._source, self._id_column, rows) if self._options.whole_rows else {}

    @property
    def _id_column(self) -> str | None:
        return self._roles.id.name if self._roles.id else None

    def _numbers(self, column: Column) -> list[Pick]:
        if column.kind != "list":
            return [Pick(column, "number")]
        lengths = self._head.select({"items": Pick(column, "length")})
        found = self._head.rows(self._head.engine.sql("diversity/0_first_length", rows=lengths))
        name, length = f"length{len(self._lengths)}", found[0]["items"] if found else 1
        self._picks[name], self._lengths[name] = Pick(column, "length"), length
        return [Pick(column, "number", item) for item in range(1, length + 1)]

    def _query(self) -> Query:
        engine, source, metric, where = (
            self._run.engine,
            self._source,
            self.metric,
            self._reading.where,
        )
        if self._roles.id:
            self._picks["id"] = Pick(self._roles.id, "key")
        cells = whole_row_picks(source) if self._options.whole_rows else {}
        numbers = list(self._coordinates.values())
        source, picked = coordinate_picks(source, numbers)
        picks, others = self._picks | picked | cells, list(cells)
        rows = source.select(picks, where)
        for category in self._head.reserved:
            rows = with_categories(source, category, picks, where, [ROW, *picks])
            others.append("categories")
        rows = in_stored_columns(engine, rows, [*self._picks, *others], list(picked))
        coordinates, keys = stored_columns(len(numbers)), ["vertex", "id", "fault", *others]
        rows = engine.sql(
            "diversity/0_stream",
            rows=rows,
            has_ids=self._roles.id is not None,
            lengths=self._lengths,
            metric=metric.name,
            others=others,
            coordinates=coordinates,
            integers=[at for at, pick in enumerate(numbers, 1) if pick.column.kind == "integer"],
            exact=EXACT_INTEGERS,
        )
        if metric.name == "haversine":
            return engine.sql("space/7_globe", points=rows, keys=keys)
        values = {"keys": keys, "metric": metric}
        rows = engine.sql("space/6_layout", points=rows, coordinates=coordinates, **values)
        for euclidean in (False, True) if metric.name in ("cosine", "angular") else ():
            sized = engine.sql("space/7_sizes", points=rows, metric=metric, euclidean=euclidean)
            rows = engine.sql("space/8_divide", points=sized, **values)
        return rows

    def _error(self, faulty: pa.Table) -> InputError:
        row, name = faulty["vertex"][0].as_py(), faulty["fault"][0].as_py()
        if name.startswith("large_"):
            return rounded(self._source, row, self._coordinates[name.removeprefix("large_")])
        place = self._source.place(row)
        if name in _METRIC_FAULTS:
            return InputError(f"{place}: {_METRIC_FAULTS[name]}")
        expected = "an integer or text" if name == "id" else "a finite number"
        if name in self._lengths:
            expected = f"a list of {self._lengths[name]} numbers like the first"
        return InputError(
            f"{place}, column {_label((self._picks | self._coordinates)[name])!r}: the value is "
            f"not {expected}; correct it, or leave it out with --where"
        )


def _label(pick: Pick) -> str:
    return pick.column.name if pick.item is None else f"{pick.column.name}[{pick.item}]"
