"""A query that takes work to make, which waits until the query is about to run."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property

from ductda.engine.base import Engine, Query, Table


class Deferred(Query):
    """Reading its text or its slices calls `make`, once.

    `stand_in` gives the same rows the slow way and never runs. It names them alike in every run,
    so a forecast, a refusal or a resumed run costs none of the work.
    """

    stand_in: Query
    _make: Callable[[], Query]

    def __init__(self, stand_in: Query, make: Callable[[], Query]) -> None:
        vars(self).update(stand_in=stand_in, _make=make)

    @cached_property
    def made(self) -> Query:
        return self._make()

    @property
    def text(self) -> str:
        return self.made.text

    @property
    def slices(self) -> Sequence[Query]:
        return self.made.slices


def made(query: Query) -> Query:
    return query.made if isinstance(query, Deferred) else query


def has_kept(engine: Engine, phase: str, query: Query) -> bool:
    """As `Engine.has_kept`, without making a deferred query."""
    return engine.has_kept(phase, query.stand_in if isinstance(query, Deferred) else query)


def keep(engine: Engine, phase: str, query: Query) -> Table:
    """As `Engine.keep`; a deferred query is made only if no earlier run has left its rows."""
    # An engine with no limit on its joins runs the text and not the slices.
    if isinstance(query, Deferred) and math.isfinite(engine.join_memory):
        parts = () if has_kept(engine, phase, query) else query.parts
        query = Query(query.stand_in.text, parts)
    return engine.keep(phase, query)
