"""The one loop of the graph algorithms: it counts rounds, holds them to a cap, and frees tables."""

from collections.abc import Callable
from typing import Any

from ductda.engine.base import Query, Table
from ductda.errors import LimitError
from ductda.runtime.result import Summary
from ductda.tools.graph.input import Graph

_ADVICE = "raise --max-iterations"
MEMORY_ADVICE = f"{_ADVICE}, or give enough --memory to search the graph without rounds"


class Rounds(Summary):
    rounds: int
    converged: bool | None = None
    alternating: int | None = None
    """The vertices whose label changed back and forth at the end."""


def unfinished(rounds: int, advice: str = _ADVICE) -> LimitError:
    return LimitError(f"not finished after {rounds:,} rounds, so there is no result; {advice}")


class Loop:
    """Runs the files of one folder of sql/graph."""

    def __init__(
        self, graph: Graph, folder: str, cap: int | None = None, advice: str = _ADVICE
    ) -> None:
        self.rounds, self._advice = 0, advice
        self._engine, self._folder, self._cap = graph.engine, folder, cap
        self._made: set[Table] = set()

    def sql(self, file: str, /, **values: Any) -> Query:
        return self._engine.sql(f"graph/{self._folder}/{file}", **values)

    def store(self, file: str, /, **values: Any) -> Table:
        """A table that lasts until a round begins without it."""
        return self.own(self._engine.store(self._folder, self.sql(file, **values)))

    def own(self, table: Table) -> Table:
        self._made.add(table)
        return table

    def next_round(self, *needed: object) -> None:
        if self.rounds == self._cap:
            raise unfinished(self.rounds, self._advice)
        self.rounds += 1
        self.free(*needed)

    def free(self, *needed: object) -> None:
        for table in self._made.difference(needed):
            self._engine.drop(table)
        self._made.intersection_update(needed)

    def changed(self, states: Table | Query) -> int:
        query = self._engine.sql("graph/loop/changed", states=states)
        return int(self._engine.row(query)["changed"])

    def pregel(
        self, states: Table, step: Callable[[Table], Query], *needed: Table, most: int | None = None
    ) -> Table:
        """Repeat a step until no state has `changed`, or for `most` rounds."""
        last = None if most is None else self.rounds + most
        while self.rounds != last:
            self.next_round(states, *needed)
            states = self.own(self._engine.store(self._folder, step(states)))
            if not self.changed(states):
                break
        return states
