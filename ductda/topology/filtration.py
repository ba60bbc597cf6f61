"""A filtration: simplices, each with the value at which it enters."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ductda.engine.base import Query, Relation, Table
from ductda.geometry.search.edges import EdgeSearch
from ductda.geometry.space import Space
from ductda.geometry.vertices import Vertices
from ductda.runtime.result import Result

CliqueFilter = Callable[[Query, Sequence[Table]], Relation]
"""Takes candidate cliques and the tables of dimensions 1, 2, ... below them."""


@dataclass(frozen=True)
class FiltrationOptions:
    complex: str = "rips"
    eps: float = math.inf
    sparse: float | None = None
    landmarks: int | None = None
    seed: int = 0
    for_barcode: bool = False
    """Whether only the bars are wanted, so that simplices which change none may be left out."""
    dtm: int | None = None


@dataclass(frozen=True)
class Filtration:
    vertices: Vertices
    eps: float
    """No simplex enters later."""
    described: Result
    smaller: Sequence[str]
    """The options that would make it smaller, as advice in a refusal."""


@dataclass(frozen=True)
class FlagFiltration(Filtration):
    """Its edges determine its barcode."""

    search: EdgeSearch
    filter_cliques: CliqueFilter | None = None
    """Filters candidate cliques down to real simplices. None if every clique is one."""
    may_have_hubs: bool = False
    """True of a graph that the user gives, whose degrees can be very uneven."""
    space: Space | None = None
    """The points, if the edges are just their pairs within eps, at their distances."""
    vertex_values: Relation | None = None
    """Columns: vertex, filtration. No edge enters before its ends. None if all enter at 0."""


@dataclass(frozen=True)
class CellFiltration(Filtration):
    """Its barcode needs the simplices of every dimension listed, each with its own value."""

    search: EdgeSearch
    filter_cliques: CliqueFilter
    top_dimension: int
    """Simplices above this dimension change no bar."""


@dataclass(frozen=True)
class AlphaFiltration(Filtration):
    """A kernel finds its simplices, by triangulating the points."""

    space: Space
    otherwise: Callable[[], Filtration] | None = None
    """Plans a filtration with the same bars, for when the triangulation does not fit."""
