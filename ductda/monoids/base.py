"""What every monoid offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import reduce
from typing import Any, Self

import numpy as np


class Monoid(ABC):
    """An immutable summary. Made with no data, it is the identity of `merge`."""

    reads_columns: tuple[str, ...] = ()
    """If there are any, `ductda.fold` gives `lift` a dict of these columns."""
    pools_columns: bool = False
    """Whether `lift` takes all values as one heap, so that `fold` must not guess at several."""

    @abstractmethod
    def identity(self) -> Self:
        """The summary of no values, with this one's settings."""

    @abstractmethod
    def lift(self, values: Any) -> Self:
        """The summary of one value or an array of them alone, with this one's settings."""

    @abstractmethod
    def merge(self, other: Self) -> Self:
        """The summary of the values of both. Associative; `other` holds the later rows."""

    def fold(self, parts: Iterable[Any]) -> Self:
        """This summary merged with that of each part, one part in memory at a time."""
        return reduce(lambda total, part: total.merge(self.lift(part)), parts, self)

    def __add__(self, other: Self) -> Self:
        return self.merge(other)


def pooled(values: Any) -> Any:
    """A column of lists that differ in length as one array; anything else as it is."""
    is_objects = isinstance(values, np.ndarray) and values.dtype == object and values.size
    if is_objects and values.ndim == 1 and isinstance(values[0], np.ndarray):
        return np.concatenate(list(values))
    return values
