"""How many simplices there will be, before any join makes them."""

import math
from collections.abc import Iterator
from itertools import count, islice

from ductda.engine.base import Engine, Relation, Table
from ductda.geometry.search.edges import EdgeSearch
from ductda.topology.raising import vertex_columns

# A trial run on a share of the points tests about this many pairs.
_TRIAL_CANDIDATES = 4e6
# Edges this few are found in full, because the higher dimensions are then forecast better.
_FEW_EDGES = 5e6
# Each dimension of a sample tests about this many candidates, from at least so many simplices.
_SAMPLE_CANDIDATES = 1e6
_LEAST_SAMPLE = 200
# No count past this is of use to anyone, and further dimensions would overflow a float.
_ASTRONOMICAL = 1e30


class Forecast:
    """Bounds and estimates for the complex on some edges."""

    def __init__(self, engine: Engine, edges: Table) -> None:
        self._engine = engine
        self._edges = edges
        histogram = engine.rows(engine.sql("forecast/4_out_degrees", edges=edges))
        self._out_degrees = {row["out_degree"]: row["vertices"] for row in histogram}

    def bounds_above(self, dim: int) -> Iterator[float]:
        """At most how many simplices each higher dimension has. Costs no query."""
        for higher in count(dim + 1):
            bound = sum(n * math.comb(degree, higher) for degree, n in self._out_degrees.items())
            if not bound:
                return
            yield float(min(bound, _ASTRONOMICAL))

    def estimates_above(self, dim: int, simplices: Table) -> Iterator[float]:
        """Unbiased estimates for each higher dimension, by raising samples of `simplices`."""
        engine = self._engine
        siblings = sum(n * degree**2 for degree, n in self._out_degrees.items())
        sample_size = max(_LEAST_SAMPLE, _SAMPLE_CANDIDATES * self._edges.rows / max(siblings, 1))
        prefixes: Relation = engine.sql(
            "forecast/5_prefixes", simplices=simplices, columns=vertex_columns(dim)
        )
        rows, weight = simplices.rows, 1.0
        while rows:
            share = min(1.0, sample_size / rows)
            query = engine.sql(
                "forecast/6_raise_sample", prefixes=prefixes, edges=self._edges, share=share
            )
            raised = engine.store("sample", query)
            if isinstance(prefixes, Table):
                engine.drop(prefixes)
            prefixes, rows, weight = raised, raised.rows, weight / share
            if rows:
                yield rows * weight


def estimate_edges(engine: Engine, search: EdgeSearch) -> float:
    trial, share = _trial(engine, search)
    return trial.rows / share**2


def estimate_counts(
    engine: Engine, search: EdgeSearch, max_dim: int | None, *, thinned: bool = False
) -> Iterator[float]:
    """The expected simplices of each dimension from 1. `thinned` never finds all the edges."""
    trial, share = _trial(engine, search)
    if not thinned and share < 1 and max_dim != 1 and trial.rows / share**2 <= _FEW_EDGES:
        trial, share = engine.store("edges", search.edges), 1.0
    yield trial.rows / share**2
    if max_dim != 1:
        higher = enumerate(Forecast(engine, trial).estimates_above(1, trial), start=2)
        yield from up_to(max_dim, 1, (found / share ** (dim + 1) for dim, found in higher))


def up_to(max_dim: int | None, dim: int, above: Iterator[float]) -> Iterator[float]:
    """Cut the counts of the dimensions above `dim` at `max_dim`, or where they lose meaning."""
    for expected in islice(above, None if max_dim is None else max_dim - dim):
        yield expected
        if expected >= _ASTRONOMICAL:
            return


def _trial(engine: Engine, search: EdgeSearch) -> tuple[Table, float]:
    share = min(1.0, math.sqrt(_TRIAL_CANDIDATES / max(search.candidates, 1)))
    return engine.store("trial_edges", search.among(share)), share
