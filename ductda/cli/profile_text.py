"""The tables that `profile` shows, with numbers cut to the digits worth reading."""

import math
from typing import Any

_DIGITS, _ALL_DIGITS = 4, 17
_POSITIONS = ("mean", "min", "max")
_SHAPES = ("variance", "skewness", "kurtosis")
_COUNTS = ("count", "distinct_count", "non_dispersion")


def statistics_cells(row: dict[str, Any]) -> dict[str, Any]:
    size, span = max(-row["min"], row["max"]), row["max"] - row["min"]
    # Values far from 0 need more digits before they differ.
    more = math.ceil(math.log10(max(size / span, 1))) if span else _ALL_DIGITS
    cells = {name: _rounded(row[name], _DIGITS + more) for name in _POSITIONS}
    cells |= {name: _rounded(row[name], _DIGITS) for name in _SHAPES}
    return row | cells | {name: f"{row[name]:,}" for name in _COUNTS if name in row}


def quantiles_text(quantiles: dict[str, float | None]) -> str:
    return ", ".join(
        f"{name} {_rounded(math.inf if value is None else value, _DIGITS)}"
        for name, value in quantiles.items()
    )


def forecast_cells(summary: dict[str, Any]) -> list[dict[str, str]]:
    labelled = [("suggested", forecast) for forecast in summary.get("suggestions", [])]
    labelled += [("given", summary["forecast"])] if "forecast" in summary else []
    return [
        {
            "": label,
            "eps": _rounded(math.inf if forecast["eps"] is None else forecast["eps"], _ALL_DIGITS),
            "mean neighbours": _rounded(forecast["mean_neighbours"], 3),
            "isolated points": f"{forecast['isolated']:.1%}",
            "edges": _about(forecast["simplices"][1]),
            "triangles": _about(forecast["simplices"][2]),
        }
        for label, forecast in labelled
    ]


def _rounded(value: float | None, digits: int) -> str:
    if value is None:
        return "-"
    return repr(float(f"{value:.{digits}g}")).removesuffix(".0")


def _about(count: int) -> str:
    return f"~{float(f'{count:.2g}'):,.0f}" if count < 10**15 else f"~{count:.1e}"
