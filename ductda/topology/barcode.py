"""A barcode as a relation, and the queries that commands make of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import pyarrow as pa

from ductda.engine.base import Engine, Query, Relation, Table
from ductda.runtime.result import Result


@dataclass(frozen=True)
class Barcode:
    bars: Table
    """Columns: group_number, dim, birth, death, and cycle if `has_cycles`."""
    groups: Relation
    """Columns: group_number, and grp if there is a `group_column`."""
    group_column: str | None
    homology: int
    eps: float
    """Bars that were still alive here have an infinite death."""
    has_cycles: bool
    counts: list[int]
    """The number of bars in each dimension, over all groups."""
    alive: list[int]
    """Likewise, of the bars that never die."""
    described: Result
    edges: Table | None = None
    """The edges that the bars came from, if SQL found them: v0 < v1, filtration."""
    places: Sequence[str] = ()
    """Further columns of `bars`, which say where each begins and ends."""
    is_negated: bool = False
    """Whether `bars` holds minus the user's values, so that those of superlevel sets run upward."""
    has_bare_groups: bool = False
    """Whether some group has no bars, and so needs a row that only names it."""

    def with_empty_groups(self, engine: Engine, names: Sequence[int | str]) -> "Barcode":
        """With these further groups, which have no points."""
        if not names:
            return self
        empty = engine.keep_input("empty_groups", engine.upload("groups", pa.table({"grp": names})))
        groups = engine.sql("homology/5_empty_groups", groups=self.groups, empty_groups=empty)
        return replace(self, groups=groups, has_bare_groups=True)

    def rows(self, engine: Engine, chosen: Relation | None = None) -> Query:
        """All the bars, or the `chosen` ones, in the columns that users get."""
        return engine.sql(
            "homology/6_barcode",
            bars=chosen or self.bars,
            groups=self.groups,
            group_column=self.group_column,
            eps=self.eps,
            infinity=math.inf,
            cycles=self.has_cycles,
            places=self.places,
            negated=self.is_negated,
            bare_groups=self.has_bare_groups and chosen is None,
        )

    def betti_rows(self, engine: Engine) -> Query:
        groups = {"groups": self.groups, "group_column": self.group_column}
        return engine.sql(
            "homology/6_betti", bars=self.bars, dims=range(self.homology + 1), **groups
        )

    def longest(self, engine: Engine, counts: list[int], most: int) -> Query:
        """The `most` longest bars of each dimension; `counts` are the totals of bars."""
        parts = [
            engine.sql("homology/7_longest", bars=self.bars, dim=dim, count=most)
            for dim, count in enumerate(counts)
            if count
        ]
        return engine.sql("output/union", parts=parts)
