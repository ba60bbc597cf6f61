"""What a complex may cost, and the refusal when it would cost more."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated

from ductda.errors import LimitError
from ductda.geometry.vertices import Vertices
from ductda.options import Help, check_count
from ductda.runtime.resources import Needs
from ductda.runtime.run import Run

# A forecast may be this much too high, so nearer than that --max-simplices waits for the count.
_FORECAST_ERROR = 1.5
# A simplex's dimension, its list's offset, its filtration, and the bits that mark nulls.
_ARROW_ROW_BYTES = 18


def _whole_number(text: str) -> int:
    return int(float(text)) if "e" in text.lower() else int(text)


@dataclass(frozen=True, kw_only=True)
class SizeOptions:
    """Looking at the size of a complex, and limiting it."""

    dry_run: Annotated[bool, Help("Forecast the simplices and the disk needed; build nothing.")] = (
        False
    )
    count_only: Annotated[bool, Help("Count the top dimension without storing it.")] = False
    max_simplices: Annotated[
        int | None,
        Help(
            "Refuse a larger complex. Replaces the limits on disk and memory.", "N", _whole_number
        ),
    ] = None

    def __post_init__(self) -> None:
        if self.max_simplices is not None:
            limit: object = self.max_simplices  # People write 1e9.
            whole = int(limit) if isinstance(limit, float) and limit.is_integer() else limit
            check_count("max_simplices", whole, least=0)


@dataclass(frozen=True)
class Budget:
    """Judges lists of simplex counts by dimension, the first `built` of which exist already."""

    run: Run
    vertices: Vertices
    sizes: SizeOptions
    max_dim: int | None
    result_from: int | None
    """The least dimension whose rows the user gets; None if the complex only feeds later work."""
    advice: str
    adjustable: bool = True
    """Whether the command takes --max-simplices."""
    stores_top: bool = False
    """Whether the top dimension is stored even if its rows are only counted or passed on."""

    def needs(self, counts: Sequence[float], built: int = 1) -> Needs:
        needs = Needs()
        group = self.vertices.group_bytes
        for dim, count in enumerate(counts):
            stored = count * (4 * (dim + 1) + 8)
            if dim >= built and self._is_stored(dim):
                needs.tables += stored
            if (
                self.result_from is not None
                and dim >= self.result_from
                and not self.sizes.count_only
            ):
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
        limit = self.sizes.max_simplices
        if limit is None:
            return self.run.room.excess(self.needs(counts, built))
        if sum(counts[:built]) + sum(counts[built:]) / error > limit:
            return f"more than the limit of {int(limit):,}"
        return None

    def check(self, known: Sequence[int], expected: Iterable[float] = (), doubt: float = 1) -> None:
        """Refuse at the first dimension that would not fit with `expected` divided by `doubt`."""
        counts: list[float] = list(known)
        excess = (
            self.excess(counts, len(known), error=1)
            if self.sizes.max_simplices is not None
            else None
        )
        for estimate in () if excess else expected:
            counts.append(estimate)
            lowered = [*known, *(count / doubt for count in counts[len(known) :])]
            if self.excess(lowered, len(known), _FORECAST_ERROR):
                excess = self.excess(counts, len(known), _FORECAST_ERROR)
                break
        if excess:
            about = "about " * (len(counts) > len(known))
            total = f"{sum(counts):,.0f}" if sum(counts) < 1e15 else f"{sum(counts):.1e}"
            advice = self.advice if len(counts) > 1 else "fewer points"
            if self.result_from is not None and not self.sizes.count_only:
                advice += ", or --count-only" * (self.sizes.max_simplices is None)
            raise LimitError(
                f"refused: {about}{total} simplices up to dimension {len(counts) - 1}, {excess}. "
                f"Try {advice}" + "; --max-simplices sets another limit" * self.adjustable
            )

    def _is_stored(self, dim: int) -> bool:
        if dim != self.max_dim or self.result_from is None or self.stores_top:
            return True
        # Rows that go nowhere are only counted, but without --count-only they are judged as if
        # stored: a runaway eps should be refused, not counted for hours.
        return not self.sizes.count_only and (self.run.keeps_result or not self.run.room.takes_rows)
