"""Several monoids as one."""

from collections.abc import Iterator, Mapping
from typing import Any

from ductda.errors import InputError
from ductda.monoids.base import Monoid


class Product(Monoid):
    """Runs several monoids in one pass. Index or unpack it for their summaries.

    `Product(a, b)` gives both the same values. `Product({"x": a, "y": b})` gives each its column.
    """

    def __init__(self, *factors: Monoid | Mapping[str, Monoid]) -> None:
        named = factors[0] if len(factors) == 1 and isinstance(factors[0], Mapping) else {}
        self.factors: dict[Any, Any] = dict(named or enumerate(factors))
        if not factors or not all(
            isinstance(each, Monoid) and not each.reads_columns for each in self
        ):
            raise InputError(
                "Product takes monoids, as in Product(Moments(), HyperLogLog()), or one dict that "
                'gives each column its monoid, as in Product({"price": Moments()})'
            )
        self.reads_columns = tuple(named)
        self.pools_columns = any(each.pools_columns for each in self)

    def identity(self) -> "Product":
        return self._of([each.identity() for each in self])

    def lift(self, values: Any) -> "Product":
        pairs = self.factors.items()
        return self._of(
            [each.lift(values[key] if self.reads_columns else values) for key, each in pairs]
        )

    def merge(self, other: "Product") -> "Product":
        if not isinstance(other, Product) or other.factors.keys() != self.factors.keys():
            raise InputError(f"cannot merge {self!r} with {other!r}; make both alike")
        return self._of([each.merge(other[key]) for key, each in self.factors.items()])

    def __getitem__(self, key: int | str) -> Any:
        return self.factors[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.factors.values())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Product) and other.factors == self.factors

    def __repr__(self) -> str:
        return f"Product({self.factors if self.reads_columns else ', '.join(map(repr, self))})"

    def _of(self, summaries: list[Monoid]) -> "Product":
        if self.reads_columns:
            return Product(dict(zip(self.reads_columns, summaries, strict=True)))
        return Product(*summaries)
