"""The profile of a report's columns, and what it says against the chosen distance."""

from typing import Any

from ductda.geometry.space import Space
from ductda.io.metric_options import NORMS, MetricOptions
from ductda.runtime.result import Result, Summary
from ductda.runtime.run import Run
from ductda.tools.profile.statistics import Subject, lift, result_rows

# A column outweighs others if its standard deviation is so many times theirs.
_OVER_ALL_OTHERS, _OVER_ANY_OTHER = 10, 100


class Caution(Summary):
    caution: str


def profile_columns(
    run: Run, rows: Space, options: MetricOptions, is_evened: bool
) -> tuple[list[dict[str, Any]], Result]:
    engine, subject = run.engine, Subject(rows.column_names, eps=None, by=None)
    with run.phase("profile"):
        statistics = lift(engine, rows.vertices, subject).statistics(engine)
        view = result_rows(engine, subject, engine.keep_input("profile", statistics))
        columns = engine.rows(view)
    is_even = options.standardize or is_evened
    doubt = options.metric_name in NORMS and not is_even and _doubt(columns)
    return columns, Result([Caution(doubt)] if doubt else [], {"profile": view})


def _doubt(columns: list[dict[str, Any]]) -> str | None:
    spreads = sorted((c["variance"] ** 0.5, c["name"]) for c in columns if c["variance"])
    if len(spreads) < 2:
        return None
    (least, narrowest), (second, _), (most, widest) = spreads[0], *spreads[-2:]
    if most > _OVER_ALL_OTHERS * second or most > _OVER_ANY_OTHER * least:
        return (
            f"the column {widest:.60} spreads {most / least:,.0f} times as widely as "
            f"{narrowest:.60}, which then hardly counts; if their units differ, add --standardize"
        )
    return None
