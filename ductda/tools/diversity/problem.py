"""What `diverse` is asked to find: its options, checked against each other."""

import copy
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from ductda.errors import InputError, LimitError
from ductda.geometry.vertices import MOST_VERTICES
from ductda.io.options import split_list
from ductda.kernels.diversity.choice import Goal
from ductda.kernels.diversity.measures import MEASURES
from ductda.options import DISTANCE, Count, InputFile, Number, Option, flag
from ductda.tools.ids import as_sql_text, check_no_repeats, typed_ids

# Every measure but `edge` holds all the distances among the chosen points.
_MOST_SUMMED = 4096
_OTHERS = "*"
FEW_POINTS = 2048
"""An input this small is its own core-set."""


@dataclass(frozen=True)
class QuotaLimits:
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
        Option("The most rows from each category: N (default 1), or a=2,b=3,*=1.", "QUOTA"),
    ] = None
    include: Annotated[
        InputFile,
        Option(
            "Ids that must be in the result, or a file or table of them. With no -k, they are "
            "only scored.",
            "A,B,C",
        ),
    ] = None
    min_distance: Annotated[
        float | None,
        Option("Stop when the next row would be closer than this to a chosen row.", DISTANCE),
    ] = None
    whole_rows: Annotated[bool, Option("Give the chosen rows with all their columns.")] = False
    stream: Annotated[bool, Option("Read block by block, in bounded memory; - is stdin.")] = False
    epsilon: Annotated[
        float | None,
        Option("Enlarge the core-set until it costs at most a factor of 1 + this.", Number()),
    ] = None
    coreset_size: Annotated[
        int | None, Option("The most centres to keep of each part, or of a stream.", Count(least=1))
    ] = None
    part_size: Annotated[
        int | None, Option("How many rows to reduce to centres at a time.", Count(least=1))
    ] = None
    effort: Annotated[
        int, Option("How long to search for a better set; 0 is the quickest.", Count())
    ] = 1
    seed: Annotated[int, Option("Which row to start from, and how to search.", Count())] = 0


class DiversityProblem:
    def __init__(
        self, k: int | None, measure: str | None, options: DiversityOptions, *, has_groups: bool
    ) -> None:
        ids = typed_ids(options.include)
        self.options, self.include = options, list(dict.fromkeys(ids))
        self.quotas = None if options.category is None else _quotas(options.quota)
        distance = options.min_distance
        if options.quota is not None and not self.quotas:
            raise InputError("--quota needs --category, the column that holds the categories")
        if distance in (0, math.inf):
            raise InputError(f"--min-distance must be finite and above 0; got {distance}")
        self.only_scores = k is None and distance is None and not self._sum_of_quotas()
        if k is None and distance is None:
            k = self._sum_of_quotas() or self._included_count(measure)
        if not has_groups:
            check_included("--include", ids, k)
        measure = _checked_measure(measure, k, options)
        if options.coreset_size is not None:
            Count(least=k or 1).check("coreset_size", options.coreset_size)
        _check_epsilon(options)
        self.goal = Goal(measure, k, distance or 0, options.effort, options.seed)
        self.needs_delegates = MEASURES[measure].by_matching
        self.needs_strata = bool(self.quotas) and measure == "edge"
        self.needs_k = distance is None
        """Whether it is an error that the quotas allow fewer rows."""

    def changed(self, **attributes: Any) -> "DiversityProblem":
        """A copy for one group, or for a larger core-set."""
        problem = copy.copy(self)
        vars(problem).update(attributes)
        return problem

    def check_rows(self, count: int, source: str) -> None:
        if (k := self.goal.k) and k > count:
            raise InputError(f"k is {k:,}, but {source} gives {count:,} rows; ask for fewer")

    def _sum_of_quotas(self) -> int | None:
        if self.quotas and self.quotas.named and not self.quotas.rest:
            return Count(least=1).check("k", sum(self.quotas.named.values()))
        return None

    def _included_count(self, measure: str | None) -> int:
        if not self.include:
            other = ", or --min-distance" * (measure in (None, "edge") and not self.options.epsilon)
            raise InputError(f"k is needed: give -k, the number of rows to pick{other}")
        return len(self.include)


def check_included(name: str, ids: list[str], k: int | None) -> None:
    check_no_repeats(name, ids)
    if k and len(ids) > k:
        raise InputError(f"{name} has {len(ids):,} ids, more than k = {k:,}")


def _checked_measure(measure: str | None, k: int | None, options: DiversityOptions) -> str:
    """`edge` takes every option, so an error may always advise it."""
    has_quotas, is_large = options.category is not None, (k or 0) > _MOST_SUMMED
    if measure is None:
        return "clique" if has_quotas and options.min_distance is None and not is_large else "edge"
    if measure != "edge" and options.min_distance is not None:
        raise InputError(f"--min-distance works with --measure edge, not {measure}")
    if measure != "edge" and is_large:
        raise LimitError(f"k is at most {_MOST_SUMMED:,} for {measure}; use --measure edge")
    if has_quotas and measure not in ("edge", "clique"):
        raise InputError(f"quotas work with --measure edge or clique, not {measure}")
    return measure


def _check_epsilon(options: DiversityOptions) -> None:
    if options.epsilon is None:
        return
    if options.epsilon in (0, math.inf):
        raise InputError(f"--epsilon must be finite and above 0; got {options.epsilon}")
    for name in ("coreset_size", "min_distance"):
        if getattr(options, name) is not None:
            raise InputError(f"--epsilon and {flag(name)} both size the core-set; leave one out")


def _quotas(given: Any) -> QuotaLimits:
    pairs: list[tuple[str, Any]]
    if hasattr(given, "items"):  # Also a pandas Series, as `value_counts` gives.
        pairs = [(as_sql_text(name), quota) for name, quota in given.items()]
    elif isinstance(given, str):
        found = [re.fullmatch(r"(?:(.*?) *=)? *([0-9]+) *", item) for item in split_list(given)]
        if not found or not all(found):
            raise InputError(
                f"--quota takes a number, or a list such as a=2,b=3,*=1; got {given!r}"
            )
        pairs = [(match[1] or _OTHERS, int(match[2])) for match in found if match]
    else:
        pairs = [(_OTHERS, 1 if given is None else given)]
    # No larger quota can bind, and this one fits any integer type.
    named = {name: min(Count().check("quota", n), MOST_VERTICES) for name, n in pairs}
    if len(named) < len(pairs):
        raise InputError(f"--quota names a category twice; got {given!r}")
    rest = named.pop(_OTHERS, 0)
    return QuotaLimits(named, rest)
