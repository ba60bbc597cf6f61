"""What a complex may cost, and the refusal when it would cost more."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from ductda.geometry.vertices import Vertices
from ductda.options import Count, Option
from ductda.runtime.resources import Needs, refusal
from ductda.runtime.run import Run

# A forecast may be this much too high, so nearer than that --max-simplices waits for the count.
_FORECAST_ERROR = 1.5
# A simplex's dimension, its list's offset, its filtration, and the bits that mark nulls.
_ARROW_ROW_BYTES = 18


class _LargeCount(Count):
    """People write 1e9."""

    def parse(self, text: str) -> Any:
        return float(text) if "e" in text.lower() else int(text)

    def check(self, option: str, value: Any) -> int:
        is_whole = isinstance(value, float) and value.is_integer()
        return super().check(option, int(value) if is_whole else value)


@dataclass(frozen=True, kw_only=True)
class SizeOptions:
    """Size of the complex."""

    dry_run: Annotated[
        bool, Option("Forecast the simplices and the disk needed; build nothing.")
    ] = False
    count_only: Annotated[bool, Option("Count the top dimension without storing it.")] = False
    max_simplices: Annotated[
        int | None,
        Option("Refuse a larger complex. Replaces the limits on disk and memory.", _LargeCount()),
    ] = None


@dataclass(frozen=True)
class Budget:
    """Judges lists of simplex counts by dimension, the first `built` of which exist already."""

    run: Run
    vertices: Vertices
    max_dim: int | None
    advice: str
    sizes: SizeOptions | None = None
    """None if the user gets no simplices, because they only feed later work."""
    result_from: int = 0
    """The least dimension whose rows the user gets."""
    stores_top: bool = False
    """Whether the top dimension is stored even if its rows are only counted or passed on."""
    kernel_bytes: Callable[[Sequence[float]], float] = lambda _: 0
    """What a kernel will need for these counts."""

    @property
    def _limit(self) -> int | None:
        return self.sizes.max_simplices if self.sizes else None

    @property
    def _lists_rows(self) -> bool:
        return self.sizes is not None and not self.sizes.count_only

    def needs(self, counts: Sequence[float], built: int = 1) -> Needs:
        needs = Needs(kernel=self.kernel_bytes(counts))
        group = self.vertices.group_bytes
        for dim, count in enumerate(counts):
            stored = count * (4 * (dim + 1) + 8)
            if dim >= built and self._is_stored(dim):
                needs.tables += stored
            if self._lists_rows and dim >= self.result_from:
                needs.arrow += count * (
                    (dim + 1) * self.vertices.id_bytes + _ARROW_ROW_BYTES + group
                )
                needs.parquet += stored
                needs.text += count * ((dim + 1) * (self.vertices.id_length + 1) + 24 + group)
        return needs

    def fits(self, counts: Sequence[float], built: int = 1) -> bool:
        return self.excess(counts, built, error=1) is None

    def excess(self, counts: Sequence[float], built: int, error: float) -> str | None:
        """Which limit these counts break, if any."""
        limit = self._limit
        if limit is None:
            return self.run.resources.excess(self.needs(counts, built))
        if sum(counts[:built]) + sum(counts[built:]) / error > limit:
            return f"more than the limit of {int(limit):,}"
        return None

    def check(self, known: Sequence[int], expected: Iterable[float] = (), doubt: float = 1) -> None:
        """Refuse at the first dimension that would not fit with `expected` divided by `doubt`."""
        counts: list[float] = list(known)
        excess = None if self._limit is None else self.excess(counts, len(known), error=1)
        for estimate in () if excess else expected:
            counts.append(estimate)
            lowered = [*known, *(count / doubt for count in counts[len(known) :])]
            if self.excess(lowered, len(known), _FORECAST_ERROR):
                excess = self.excess(counts, len(known), _FORECAST_ERROR)
                break
        if excess:
            about = "about " if len(counts) > len(known) else ""
            total = f"{sum(counts):,.0f}" if sum(counts) < 1e15 else f"{sum(counts):.1e}"
            advice = self.advice if len(counts) > 1 else "fewer points"
            if self._lists_rows and self._limit is None:
                advice += ", or --count-only"
            if self.sizes:
                advice += "; --max-simplices sets another limit"
            work = f"{about}{total} simplices up to dimension {len(counts) - 1}"
            raise refusal(work, excess, advice)

    def _is_stored(self, dim: int) -> bool:
        if dim != self.max_dim or self.sizes is None or self.stores_top:
            return True
        # Rows that go nowhere are only counted, but without --count-only they are judged as if
        # stored: a runaway eps should be refused, not counted for hours.
        return self._lists_rows and (self.run.keeps_result or not self.run.wants_rows)
