"""Draws a persistence diagram and, beside it, the longest bars."""

import math
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from ductda.io.source import counted

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_BARS = 40
"""Of each dimension, in the barcode."""
STEPS = 400
"""Along an axis of the diagram; bars within one step of each other are drawn as one spot."""

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_MARKERS = "o^sDv"
# More spots than this would make an SVG file slow to open, so they are drawn in it as an image.
_MOST_VECTOR_SPOTS = 2000
# Infinity is drawn this far beyond the greatest finite value.
_BEYOND = 1.07


def draw_barcode(
    figure: "Figure", spots: pa.Table, longest: pa.Table, summary: dict[str, Any]
) -> None:
    """Both tables have dim, birth and death; `spots` also has how many bars each stands for."""
    top = _top(spots, summary)
    figure.set_size_inches(11, 5.4)
    figure.suptitle(_title(summary))
    diagram, barcode = figure.subplots(1, 2)
    _draw_diagram(diagram, spots, summary["bars"], top)
    _draw_bars(barcode, longest, summary["bars"], top)
    if "superlevel" in summary:
        measure = "minus the value" if summary["superlevel"] else "value"
        diagram.set_title(f"Diagram of {measure if summary['superlevel'] else 'the values'}")
        barcode.set_xlabel(measure)


def draw_panel(
    axes: "Axes", kind: str, bars: pa.Table, summary: dict[str, Any], measure: str
) -> None:
    """One half of `draw_barcode`: the diagram of the spots, or the longest bars."""
    draw = _draw_diagram if kind == "diagram" else _draw_bars
    draw(axes, bars, summary["bars"], _top(bars, summary))
    if kind == "barcode":
        axes.set_xlabel(measure)


def _top(bars: pa.Table, summary: dict[str, Any]) -> float:
    ends = np.concatenate([bars["birth"].to_numpy(), bars["death"].to_numpy()])
    ends = ends[np.isfinite(ends)] if np.isfinite(ends).any() else np.zeros(1)
    # Where bars measure values, eps has only chosen the graph.
    eps, top = math.inf if "superlevel" in summary else summary["eps"], float(ends.max())
    # The axes reach eps, where bars are cut off, unless that would squeeze all else into a corner.
    if math.isfinite(eps) and (eps <= 2 * top or sum(summary["betti"]) > summary.get("groups", 1)):
        top = eps
    return top if top > min(ends.min(), 0) else top + 1


def _span(bars: pa.Table, top: float) -> tuple[float, float]:
    """Where the axes start, and where infinity is drawn."""
    ends = np.concatenate([bars["birth"].to_numpy(), bars["death"].to_numpy()])
    low = float(ends[np.isfinite(ends)].min(initial=top))
    if not top / 2 < low < top:  # Start at 0, unless that would squeeze all into a corner.
        low = min(low, 0 if top else -1)
    return low, low + (top - low) * _BEYOND


def _title(summary: dict[str, Any]) -> str:
    size = " x ".join(map(str, summary.get("shape", ())))
    size = f"{size} cells" if size else counted(summary["points"], "point")
    title = f"{PurePath(summary['input']).name[:50]}: {size}"
    if "by" in summary:
        title += f" in {counted(summary['groups'], 'group')} by {summary['by'][:30]}"
        title += ", drawn together" if summary["groups"] > 1 else ""
    if math.isfinite(summary.get("eps", math.inf)):
        title += f", up to eps {summary['eps']:g}"
    if summary["field"] != 2:
        title += f", over Z/{summary['field']}"
    return "".join(c if c.isprintable() else " " for c in title)


def _draw_diagram(axes: "Axes", spots: pa.Table, totals: list[int], top: float) -> None:
    low, infinity = _span(spots, top)
    margin = (top - low) * 0.03
    axes.plot([low, infinity], [low, infinity], color="0.6", linewidth=0.8)
    axes.axhline(infinity, color="0.6", linewidth=0.8, linestyle="--")
    for dim in np.flatnonzero(totals).tolist():
        birth, death, weight = _columns(spots, dim, "birth", "death", "weight")
        style: dict[str, Any] = {
            "color": _COLOURS[dim % len(_COLOURS)],
            "marker": _MARKERS[dim % len(_MARKERS)],
        }
        crowded = len(birth) > _MOST_VECTOR_SPOTS
        # In a crowd, small spots show its shape; the longest bars must still stand out.
        length = death - birth
        stands_out = length >= np.sort(length)[-min(MOST_BARS, len(length))]
        stands_out |= not crowded
        alpha: Any = 0.45 + 0.45 * np.log(weight) / np.log(weight.max() + 1)
        axes.scatter(
            np.maximum(birth, low - margin),
            np.minimum(death, infinity),
            s=np.where(stands_out, 18, 2),
            alpha=alpha if len(birth) > MOST_BARS else 0.9,
            linewidths=0,
            rasterized=crowded,
            zorder=3,
            **style,
        )
        label = f"H{dim}: {counted(totals[dim], 'bar')}"
        if (alive := weight[np.isinf(death)].sum()) > 0:  # They may all lie on one spot.
            label += f", {alive:,} infinite"
        axes.plot([], [], linestyle="", label=label, **style)
    axes.legend(loc="lower right", frameon=False)
    axes.set(xlim=(low - margin, infinity + margin), ylim=(low - margin, infinity + margin))
    axes.set(title="Diagram", xlabel="birth", ylabel="death")
    axes.text(infinity + margin, infinity, " ∞", va="center")
    axes.set_yticks([tick for tick in axes.get_yticks() if low <= tick <= top + abs(top) / 1000])


def _draw_bars(axes: "Axes", longest: pa.Table, totals: list[int], top: float) -> None:
    (low, infinity), row, labels = _span(longest, top), 0, {}
    dims = np.flatnonzero(totals).tolist()
    width = min(4.0, 200 / (longest.num_rows + 3 * len(dims)))
    for dim in dims:
        birth, death = _columns(longest, dim, "birth", "death")
        rows, alive = row + np.arange(len(birth)), np.isinf(death)
        colour = _COLOURS[dim % len(_COLOURS)]
        axes.hlines(rows, *np.clip([birth, death], low, infinity), color=colour, linewidth=width)
        axes.plot([infinity] * alive.sum(), rows[alive], ">", color=colour, markersize=2.5 * width)
        some = f"\n{len(birth)} longest of\n{totals[dim]:,}" if len(birth) < totals[dim] else ""
        labels[rows.mean()] = f"H{dim}{some}"
        row += len(birth) + 3
    axes.set_yticks(list(labels), list(labels.values()))
    axes.tick_params(axis="y", length=0)
    right = infinity + (infinity - low) * 0.03
    axes.set(title="Barcode", xlabel="distance", xlim=(low, right), ylim=(row - 2, -2))
    axes.set_xticks([tick for tick in axes.get_xticks() if low <= tick <= top + abs(top) / 1000])


def _columns(bars: pa.Table, dim: int, *names: str) -> list[np.ndarray]:
    """Columns of the bars of one dimension, the longest bar first."""
    birth, death = bars["birth"].to_numpy(), bars["death"].to_numpy()
    order = np.lexsort((birth, birth - death))
    order = order[bars["dim"].to_numpy()[order] == dim]
    return [bars[name].to_numpy()[order] for name in names]
