"""Reads a stream once, as checked blocks of coordinates that are ready for the metric."""

import zlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa

from ductda.engine.base import Query
from ductda.engine.columns import numpy_values
from ductda.engine.failures import blamed_on_input
from ductda.errors import InputError
from ductda.geometry.preparing import MetricSummary, prepare_space, towards_unit_vectors
from ductda.geometry.space import Metric
from ductda.geometry.vertices import InputSummary, number_vertices
from ductda.io.options import InputOptions
from ductda.io.points import read_points, select_points, stored_columns
from ductda.io.precision import EXACT_INTEGERS
from ductda.io.roles import assign_roles
from ductda.io.sets import Sets, describe_sets, select_sets
from ductda.io.source import ROW, Column, Pick, Source
from ductda.io.streams import in_blocks
from ductda.runtime.result import Result
from ductda.runtime.run import Run
from ductda.tools.diversity import columns
from ductda.tools.diversity.problem import DiversityOptions

_BLOCK_ROWS, _BLOCK_VALUES = 1 << 17, 1 << 22
_METRIC_FAULTS = {
    "latitude": "the latitude is outside -90 to 90; give --columns as latitude, then longitude",
    "direction": "a zero vector has no direction; leave it out with --where",
    "constant": "its values are all equal, so it has no correlation; leave it out with --where",
    "set": "the set is missing; correct it, or leave it out with --where",
}


class BlockReader:
    """Each block has the columns vertex (the row number), id, the metric's, and any asked for."""

    def __init__(
        self, run: Run, options: DiversityOptions, head: Source, rows: Source, reading: InputOptions
    ) -> None:
        """`head` and `rows` are from `open_stream`."""
        self._run, self._options, self._source, self._reading = run, options, rows, reading
        self._head = head = columns.reserving_category(head, options.category)
        self._roles = roles = assign_roles(head, reading)
        self.id_column = roles.id.name if roles.id else None
        self._picks = {"id": Pick(roles.id, "key")} if roles.id else {}
        self._lengths: dict[str, int] = {}
        self._coordinates: dict[str, Pick] = {}
        self._sets: Sets | None = None
        if reading.metric == "jaccard":
            self._sets = describe_sets(head, roles.coordinates, reading.where)
            if self._sets.items is not None and head.relation != rows.relation:
                raise InputError(
                    "lists of items must be read twice; save them to a file, or give bit strings"
                )
            self.metric = Metric("jaccard", self._sets.dimensions, listed=True)
            return
        numbers = [pick for column in roles.coordinates for pick in self._numbers(column)]
        self._coordinates = {f"x{at}": pick for at, pick in enumerate(numbers, start=1)}
        # The metric, and any objection to the options, is that of one point of this width.
        engine, point = run.engine, np.eye(1, len(numbers))
        sample = replace(read_points(engine, point, InputOptions()), source=head.name)
        self.metric = prepare_space(engine, sample, number_vertices(engine, sample), reading).metric

    def __iter__(self) -> Iterator[pa.Table]:
        size = self._options.part_size or min(_BLOCK_ROWS, _BLOCK_VALUES // self.metric.dimensions)
        journal, ids, points = self._run.journal, 0, 0
        with blamed_on_input(self._source.name):
            for block in in_blocks(self._run.engine.local, self._query(), size, self._packed):
                if block["fault"].null_count < len(block):
                    raise self._error(block.filter(block["fault"].is_valid()))
                if journal.notes_inputs:
                    ids = zlib.crc32("".join(map(repr, block["id"].to_pylist())).encode(), ids)
                    points = zlib.crc32(self.metric.matrix(block).tobytes(), points)
                yield block.drop_columns("fault")
        journal.inputs.add(f"stream_{ids:08x}{points:08x}")
        self._run.input_is_read()

    def describe(self, count: int) -> Result:
        used = {self._roles.id, *self._roles.coordinates}
        names = list(map(_label, self._coordinates.values()))
        names = names or [column.name for column in self._roles.coordinates]
        left_out = [column.name for column in self._source.columns if column not in used]
        read = InputSummary(self._source.name, count, columns=names, left_out=left_out)
        return Result([read, MetricSummary(self.id_column, self._reading.metric_name)])

    def _packed(self, rows: pa.Table) -> pa.Table:
        if self._sets is None:
            return rows
        rows = self._sets.pack(rows)
        for at in np.flatnonzero(numpy_values(rows["is_faulty"]))[:1]:
            if not rows["fault"][at].is_valid:
                place = self._source.place(rows["vertex"][at].as_py())
                raise InputError(f"{place} is not {self._sets.expected}; {self._sets.remedy}")
        return rows.drop_columns(["x1", "is_faulty"])

    def _numbers(self, column: Column) -> list[Pick]:
        """The coordinates that a column holds. The first list says how long all must be."""
        if column.kind != "list":
            return [Pick(column, "number")]
        lengths = self._head.select({"items": Pick(column, "length")})
        found = self._head.rows(self._head.engine.sql("diversity/0_first_length", rows=lengths))
        name, length = f"length{len(self._lengths)}", found[0]["items"] if found else 1
        self._picks[name], self._lengths[name] = Pick(column, "length"), length
        return [Pick(column, "number", item) for item in range(1, length + 1)]

    def _query(self) -> Query:
        engine, metric, numbers = self._run.engine, self.metric, list(self._coordinates.values())
        cells = columns.whole_row_picks(self._source) if self._options.whole_rows else {}
        picks, others, coordinates = self._picks | cells, list(cells), stored_columns(len(numbers))
        category = {"category": columns.category_pick(self._head)} if self._head.reserved else {}
        source, where = self._source, self._reading.where
        if self._sets:
            coordinates = ["cells"]
            rows = select_sets(
                source, picks | category, self._roles.coordinates, self._sets.form, where
            )
        else:
            rows = select_points(source, picks | category, numbers, where)
        for pick in category.values():
            rows = columns.with_categories(engine, rows, pick, [ROW, *picks, *coordinates])
            others.append("categories")
        rows = engine.sql(
            "diversity/0_stream",
            rows=rows,
            has_ids=self.id_column is not None,
            lengths=self._lengths,
            metric=self._reading.metric_name,
            others=others,
            coordinates=coordinates,
            integers=[at for at, pick in enumerate(numbers, 1) if pick.column.kind == "integer"],
            exact=EXACT_INTEGERS,
        )
        keys = ["vertex", "id", "fault", *others]
        if self._sets:
            return rows
        if metric.name == "haversine":
            return engine.sql("space/7_globe", points=rows, keys=keys)
        values = {"keys": keys, "metric": metric}
        rows = engine.sql("space/6_layout", points=rows, coordinates=coordinates, **values)
        asked = replace(metric, name=self._reading.metric_name)
        for euclidean in (False, True) if metric.name in ("cosine", "angular") else ():
            rows = towards_unit_vectors(engine, rows, asked, keys, euclidean)
        return rows

    def _error(self, faulty: pa.Table) -> InputError:
        """It cannot quote the cell, as errors in a table do, since a stream is read only once."""
        place, fault = self._source.place(faulty["vertex"][0].as_py()), faulty["fault"][0].as_py()
        if fault in _METRIC_FAULTS:
            return InputError(f"{place}: {_METRIC_FAULTS[fault]}")
        expected = "an integer or text" if fault == "id" else "a finite number"
        remedy = "correct it, or leave it out with --where"
        if fault in self._lengths:
            expected = f"a list of {self._lengths[fault]} numbers like the first"
        elif fault.startswith("large_"):
            expected = "a number that float64 can hold"
            remedy = "subtract a common offset from the column, or save it as floats"
        label = _label((self._picks | self._coordinates)[fault.removeprefix("large_")])
        return InputError(f"{place}, column {label!r}: the value is not {expected}; {remedy}")


def _label(pick: Pick) -> str:
    return pick.column.name if pick.item is None else f"{pick.column.name}[{pick.item}]"
