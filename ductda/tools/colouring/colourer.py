"""The Python function that colours one part's rows. On Spark it runs on the executors."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine, Relation
from ductda.engine.columns import numpy_values
from ductda.io.formats.arrays import arrow_values
from ductda.kernels.job import Ints, Job
from ductda.runtime.resources import Resources

if TYPE_CHECKING:
    from ductda.kernels.colouring.conflicts import Conflicts

COLOURS = pa.schema(dict.fromkeys(["vertex", "colour", "bound"], pa.int32()))

_VERTEX, _LINK, _SIZE = range(3)
ADVICE = "more --memory, or a lower --part-size"


@dataclass(frozen=True)
class Colourer:
    are_holdings: bool
    steps: int
    seed: int
    balance: bool
    capacity: int | None
    """The most vertices in one class."""
    resources: Resources
    sweep: Literal["fit", "level", "spill"] = "fit"
    """For the parts of a large group: colour them, even the classes out, or enforce `capacity`."""

    def __call__(self, rows: pa.Table) -> pa.Table:
        vertex, given = _rows_of_kind(rows, _VERTEX)
        first, colour = int(vertex.min()), np.empty_like(given)
        colour[vertex - first] = given
        sizes = np.bincount(*_rows_of_kind(rows, _SIZE)).astype(np.int32)

        def work(job: Job) -> tuple[Ints, int]:
            conflicts = self._conflicts(job, rows, first, len(colour), len(sizes))
            if len(sizes):
                return self._extend(job, conflicts, colour, sizes), 1
            return self.search(job, conflicts)

        found = self.resources.compute(work, ADVICE, held=2 * rows.nbytes, threads=1)
        return colour_table(first, *found)

    def least_classes(self, count: int) -> int:
        return -(-count // (self.capacity or count))

    def _conflicts(
        self, job: Job, rows: pa.Table, first: int, count: int, stand_ins: int
    ) -> "Conflicts":
        """Colour c of the other parts becomes vertex c, and the part's own vertices follow."""
        from ductda.kernels.colouring.conflicts import from_edges, from_holdings

        def local(vertex: Ints) -> Ints:
            return np.where(vertex < 0, ~vertex, vertex - np.int32(first - stand_ins))

        one, other = _rows_of_kind(rows, _LINK)
        if self.are_holdings:
            return from_holdings(job, stand_ins + count, local(one), other)
        edges = local(one), local(other)
        return from_edges(job, stand_ins + count, lambda: [edges])

    def search(self, job: Job, conflicts: "Conflicts") -> tuple[Ints, int]:
        """The colours of a whole group, and a lower bound on their number."""
        from ductda.kernels.colouring.balance import even_out, hold_to
        from ductda.kernels.colouring.search import Search, colour_count

        search = Search(job, conflicts, self.steps, np.random.default_rng(self.seed))
        least = self.least_classes(conflicts.vertex_count)
        colour, bound = search.fewest_colours(enough=least)
        bound = max(bound, least)
        if self.capacity:
            colour = hold_to(search, colour, self.capacity, bound)
        elif self.balance:
            colour = even_out(search, colour, colour_count(colour))
        return colour, bound

    def _extend(self, job: Job, conflicts: "Conflicts", own: Ints, sizes: Ints) -> Ints:
        from ductda.kernels.colouring.greedy import UNLIMITED, first_fit

        capacity = limit = UNLIMITED
        if self.sweep == "level":
            limit = max(len(sizes), self.least_classes(int(sizes.sum())))
            capacity = -(-int(sizes.sum()) // limit)
        elif self.sweep == "spill":
            capacity = self.capacity or UNLIMITED
        colour = np.concatenate([np.arange(len(sizes), dtype=np.int32), own])
        order = np.arange(len(sizes), len(colour))
        first_fit(job, conflicts, order, colour, capacity, limit, sizes)
        return colour[len(sizes) :]


def colour_table(first: int, colour: Ints, bound: int) -> pa.Table:
    columns = [np.arange(first, first + len(colour)), colour, np.full(len(colour), bound)]
    return pa.Table.from_arrays([arrow_values(c.astype(np.int32)) for c in columns], schema=COLOURS)


def edge_batches(engine: Engine, edges: Relation) -> Iterator[tuple[Ints, Ints]]:
    for batch in engine.batches(engine.sql("output/all_rows", rows=edges)):
        yield numpy_values(batch["src"]).copy(), numpy_values(batch["dst"]).copy()


def _rows_of_kind(rows: pa.Table, kind: int) -> tuple[Ints, Ints]:
    ones, others = [], []
    for batch in rows.to_batches():
        wanted = numpy_values(batch["kind"]) == kind
        ones.append(numpy_values(batch["a"])[wanted])
        others.append(numpy_values(batch["b"])[wanted])
    return np.concatenate(ones), np.concatenate(others)
