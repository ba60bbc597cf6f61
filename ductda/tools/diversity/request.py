"""What the user asks of `diverse`, checked."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

import numpy as np
import pyarrow as pa

from ductda.errors import InputError, LimitError
from ductda.io.options import split_list
from ductda.kernels.diversity.choice import Goal
from ductda.kernels.diversity.measures import MEASURES
from ductda.options import DISTANCE, Count, Option

# Every measure but `edge` holds all the distances among the chosen points.
_MOST_SUMMED = 4096
_OTHERS = "*"


@dataclass(frozen=True)
class Quotas:
    named: dict[str, int]
    rest: int
    """For each category that is not named."""


@dataclass(frozen=True, kw_only=True)
class DiversityOptions:
    """Constraints and effort."""

    category: Annotated[
        str | int | None, Option("The column of categories, or of lists of them.", "COLUMN")
    ] = None
    quota: Annotated[
        int | str | Mapping[Any, int] | None,
        Option("The most rows of each category (default 1), or such as a=2,b=3,*=1.", "QUOTA"),
    ] = None
    include: Annotated[
        Any, Option("Ids that must be in the result. With no -k, they are only scored.", "A,B,C")
    ] = None
    min_distance: Annotated[
        float | None,
        Option(
            "Stop when the next row would be closer than this to a row already chosen.",
            DISTANCE,
        ),
    ] = None
    whole_rows: Annotated[bool, Option("Give the chosen rows with all their columns.")] = False
    stream: Annotated[bool, Option("Read the input once, in bounded memory; - is stdin.")] = False
    coreset_size: Annotated[
        int | None, Option("The most centres that a part or a stream keeps.", Count(least=1))
    ] = None
    part_size: Annotated[
        int | None, Option("The rows in a part, or in a block of a stream.", Count(least=1))
    ] = None
    effort: Annotated[
        int, Option("How long to search for a better set; 0 is the quickest.", Count())
    ] = 1
    seed: Annotated[int, Option("Another seed starts from another row.", Count())] = 0


class Request:
    def __init__(self, k: int | None, measure: str | None, options: DiversityOptions) -> None:
        self.options = options
        self.include = _ids(options.include)
        self.quotas = None if options.category is None else _quotas(options.quota)
        measure = measure or ("clique" if self.quotas else "edge")
        if options.quota is not None and not self.quotas:
            raise InputError("--quota needs --category, the column that holds the categories")
        if self.quotas and measure != "clique":
            raise InputError(f"quotas work with --measure clique, not {measure}")
        k, min_distance = self._count(k, measure), self._min_distance(measure)
        self.goal = Goal(measure, k, min_distance, options.effort, options.seed)
        if options.coreset_size is not None:
            Count(least=k or 1).check("coreset_size", options.coreset_size)

    @cached_property
    def needs_delegates(self) -> bool:
        return MEASURES[self.goal.measure].by_matching

    def check_rows(self, count: int, source: str) -> None:
        if (k := self.goal.k) and k > count:
            raise InputError(f"k is {k:,}, but {source} gives {count:,} rows; ask for fewer")

    def _count(self, k: int | None, measure: str) -> int | None:
        if k is None and self.options.min_distance is not None:
            return None
        if k is None and self.quotas and self.quotas.named and not self.quotas.rest:
            k = Count(least=1).check("k", sum(self.quotas.named.values()))
        elif k is None and self.include:
            k = len(self.include)
        elif k is None:
            raise InputError("k is needed: give -k, the number of rows to pick, or --min-distance")
        if len(self.include) > k:
            raise InputError(f"--include has {len(self.include):,} ids, more than k = {k:,}")
        if measure != "edge" and k > _MOST_SUMMED:
            raise LimitError(f"k is at most {_MOST_SUMMED:,} for {measure}; use --measure edge")
        return k

    def _min_distance(self, measure: str) -> float:
        if self.options.min_distance is None:
            return 0
        if measure != "edge":
            raise InputError(f"--min-distance works with --measure edge, not {measure}")
        distance = self.options.min_distance
        if not 0 < distance < math.inf:
            raise InputError(f"min_distance must be finite and above 0; got {distance}")
        return distance


def _text(value: Any) -> str:
    """As SQL would cast it."""
    return str(value).lower() if isinstance(value, bool | np.bool_) else str(value)


def _ids(given: Any) -> list[str]:
    if isinstance(given, pa.Table) and "id" in given.column_names:
        given = given["id"]
    if isinstance(given, str):
        given = [item for item in split_list(given) if item]
    elif not np.iterable(given):
        given = [] if given is None else [given]
    ids = [_text(item) for item in given]
    for repeated, times in Counter(ids).most_common(1):
        if times > 1:
            raise InputError(f"--include has the id {repeated!r} twice; list each once")
    return ids


def _quotas(given: int | str | Mapping[Any, int] | None) -> Quotas:
    pairs: list[tuple[str, Any]]
    if isinstance(given, Mapping):
        pairs = [(_text(name), quota) for name, quota in given.items()]
    elif isinstance(given, str):
        found = [re.fullmatch(r"(?:(.*?) *=)? *([0-9]+) *", item) for item in split_list(given)]
        if not found or not all(found):
            raise InputError(f"--quota takes a number, or such as a=2,b=3,*=1; got {given!r}")
        pairs = [(match[1] or _OTHERS, int(match[2])) for match in found if match]
    else:
        pairs = [(_OTHERS, 1 if given is None else given)]
    # No larger quota can bind, and this one fits any integer type.
    named = {name: min(Count().check("quota", n), _MOST_SUMMED) for name, n in pairs}
    if len(named) < len(pairs):
        raise InputError(f"--quota names a category twice; got {given!r}")
    rest = named.pop(_OTHERS, 0)
    return Quotas(named, rest)
