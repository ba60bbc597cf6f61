"""A map of the sensors, their discs, the fence, and the loops and gaps."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ductda.io.source import counted
from ductda.kernels.job import Floats, Ints

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_DISC, _RIM, _SENSOR, _ASLEEP = "#dcebf7", "#9dbfdc", "#17507f", "#a6a6a6"
_GAP, _RING, _LOOP = "#d7191c", "#7a0002", "#e08a00"
# With more sensors than this, an SVG holds them as an image and the discs get no rims.
_MOST_SHAPES = 3000
_MOST_RINGED_GAPS = 20


def draw(
    figure: "Figure",
    summary: dict[str, Any],
    points: Floats,
    fence: Ints,
    needed: Ints,
    loops: list[Ints],
    gaps: Floats,
) -> None:
    from matplotlib.collections import EllipseCollection, PolyCollection
    from matplotlib.patches import Patch

    axes = figure.subplots()
    cover, awake, outline = summary["cover"], points[needed], points[fence]
    many = len(points) > _MOST_SHAPES

    def discs(**style: Any) -> None:
        style |= {"units": "xy", "offsets": awake, "offset_transform": axes.transData}
        axes.add_collection(EllipseCollection(2 * cover, 2 * cover, 0, rasterized=many, **style))

    def dots(places: Floats, colour: str, label: str, size: float) -> None:
        size *= min(1, np.sqrt(_MOST_SHAPES / 3 / len(points)))
        axes.plot(*places.T, "o", color=colour, ms=size, mew=0, label=label, rasterized=many)

    # The discs are painted over the region, so whatever stays red is a gap.
    if len(gaps):
        axes.fill(*outline.T, color=_GAP, linewidth=0, zorder=0)
    discs(facecolors=_DISC, linewidths=0)
    if len(awake) <= _MOST_SHAPES:
        discs(facecolors="none", edgecolors=_RIM, linewidths=0.3)
    if summary["certified"]:
        dots(np.delete(points, needed, axis=0), _ASLEEP, "may sleep", 2.5)
    dots(awake, _SENSOR, "needed" if summary["certified"] else "sensor", 3.5)
    axes.plot(*outline[[*range(len(fence)), 0]].T, color="black", linewidth=1.2, label="fence")
    if loops:
        shapes = [points[loop] for loop in loops]
        style: dict[str, Any] = {"facecolors": "none", "edgecolors": _LOOP, "zorder": 3}
        axes.add_collection(PolyCollection(shapes, linewidths=1.2, label="loop", **style))
    if len(gaps):
        # A gap can be far smaller than a pixel.
        label = "gap's centre" if len(gaps) <= _MOST_RINGED_GAPS else "widest gaps"
        ringed = gaps[:_MOST_RINGED_GAPS, :2]
        axes.plot(*ringed.T, "o", mfc="none", mec=_RING, ms=10, zorder=4, label=label)

    low, high = outline.min(axis=0) - 1.5 * cover, outline.max(axis=0) + 1.5 * cover
    width, height = high - low
    figure.set_size_inches(8, 1.2 + 7.3 * np.clip(height / width, 0.25, 1.2))
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
    axes.set(xlabel=summary["columns"][0], ylabel=summary["columns"][1], title=_title(summary))
    handles = [*axes.get_legend_handles_labels()[0], Patch(color=_DISC, label="covered")]
    handles += [Patch(color=_GAP, label="gap")] if len(gaps) else []
    legend = figure.legend(handles=handles, loc="outside lower center", ncols=6, frameon=False)
    for dot in legend.get_lines():
        dot.set_markersize(max(dot.get_markersize(), 4))


def _title(summary: dict[str, Any]) -> str:
    if summary["certified"]:
        return f"Certified: {summary['needed']:,} of {summary['points']:,} sensors suffice"
    if not summary["gaps"]:
        return "Not certified, but the coordinates show no gap"
    return f"Not certified: {counted(len(summary['gaps']), 'gap')} inside the fence"
