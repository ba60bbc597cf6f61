"""The page's four charts, as Bokeh documents. `report.js` finds their parts by name.

None holds users' text: Bokeh would read a label between dollar signs as a formula.
"""

import math
from typing import Any

import numpy as np
from bokeh.embed import json_item
from bokeh.models import ColumnDataSource, HoverTool, TapTool
from bokeh.models.annotations.geometry import Slope, Span
from bokeh.plotting import figure
from bokeh.resources import Resources

from ductda.reporting.page.content import CURVE_STEPS, HOLES, Content, Picture

_COLOURS = ("#0072b2", "#d55e00", "#009e73")
_GREY = "#8a919b"
# Where the axis of distances ends, and where a bar with no end is drawn to.
_MARGIN, _ENDLESS = 1.1, 1.06
_BAR_TIP = [("", "@name"), ("birth", "@birth"), ("death", "@ending")]


def library() -> str:
    """BokehJS, without the parts that these charts do not need."""
    return "\n".join(Resources(mode="inline", components=["bokeh"], log_level="warn").js_raw)


def draw(content: Content) -> dict[str, Any]:
    charts = {
        "cloud": _cloud(content.picture),
        "barcode": _barcode(content),
        "diagram": _diagram(content),
        "curves": _curves(content),
    }
    return {name: json_item(chart) for name, chart in charts.items()}


def _figure(height: int, **options: Any) -> Any:
    chart: Any = figure(
        height=height,
        sizing_mode="stretch_width",
        tools="pan,box_zoom,wheel_zoom,reset,save",
        toolbar_location="above",
        active_drag=None,  # Or a finger could not scroll the page.
        **options,
    )
    chart.toolbar.logo = None
    chart.grid.grid_line_color = "#eef0f3"
    chart.outline_line_color = None
    chart.axis.axis_label_text_font_style = "normal"
    chart.axis.axis_line_color = chart.axis.major_tick_line_color = _GREY
    chart.axis.minor_tick_line_color = None
    return chart


def _cloud(picture: Picture) -> Any:
    """Blank until the script fills in a view."""
    aspect, count = picture.projection.aspect, len(picture.rows)
    chart = _figure(470, match_aspect=aspect is not None, aspect_scale=aspect or 1)
    points = ColumnDataSource({"x": [0], "y": [0], "fill": [None]}, name="points")
    chart.scatter("x", "y", source=points, size=4 if count > 300 else 7, color="fill", alpha=0.55)
    sides = ColumnDataSource({"x0": [], "y0": [], "x1": [], "y1": []}, name="sides")
    chart.segment(source=sides, x0="x0", y0="y0", x1="x1", y1="y1", color=_COLOURS[1], width=2)
    corners = ColumnDataSource({"x": [], "y": [], "id": []}, name="corners")
    marks = chart.scatter("x", "y", source=corners, size=7, color=_COLOURS[1], line_color="white")
    chart.add_tools(HoverTool(renderers=[marks], tooltips=[("id", "@id")], visible=False))
    return chart


def _bar_source(content: Content) -> ColumnDataSource:
    bars, top = content.barcode.bars, content.barcode.top
    firsts = [bar.dim for bar in bars].index
    return ColumnDataSource(
        {
            "name": [f"{HOLES[bar.dim]} {at - firsts(bar.dim) + 1}" for at, bar in enumerate(bars)],
            "place": [-(at + bar.dim) for at, bar in enumerate(bars)],
            "birth": [bar.birth for bar in bars],
            "death": [min(bar.death, top * _ENDLESS) for bar in bars],
            "ending": [
                "beyond eps" if bar.cut_off else f"{bar.death:.4g}".replace("inf", "never")
                for bar in bars
            ],
            "colour": [_COLOURS[bar.dim] for bar in bars],
            "alpha": [1.0 if bar.stands_out or not bar.dim else 0.35 for bar in bars],
            "size": [11 if bar.stands_out else 7 for bar in bars],
        },
        name="bars",
    )


def _choosing(chart: Any, targets: Any) -> None:
    chart.add_tools(
        TapTool(renderers=[targets], mode="replace", visible=False),
        HoverTool(renderers=[targets], tooltips=_BAR_TIP, visible=False),
    )


def _barcode(content: Content) -> Any:
    bars, top, source = content.barcode.bars, content.barcode.top, _bar_source(content)
    chart = _figure(470, x_range=(0, top * _MARGIN), x_axis_label="distance")
    # A bar is chosen anywhere on its line, since a short one is hard to hit.
    lines = chart.hbar(
        y="place",
        height=1,
        left=0,
        right=top * _MARGIN,
        source=source,
        color="#ffe9a8",
        alpha=0,
        selection_fill_alpha=1,
        nonselection_alpha=0,
    )
    drawn = chart.hbar(
        y="place",
        height=0.6,
        left="birth",
        right="death",
        source=source,
        color="colour",
        alpha="alpha",
    )
    drawn.nonselection_glyph = None
    _choosing(chart, lines)
    places = np.array(source.data["place"])
    endless = places[[bar.death == math.inf for bar in bars]]
    chart.scatter(top * _ENDLESS, endless, marker="triangle", angle=-math.pi / 2, color="#333")
    middles = {
        int(places[[bar.dim == dim for bar in bars]].mean()): f"{HOLES[dim]}s"
        for dim in {bar.dim for bar in bars}
    }
    chart.yaxis[0].update(ticker=list(middles), major_label_overrides=middles)
    chart.yaxis.major_tick_line_color = chart.ygrid.grid_line_color = None
    _mark_scale(chart, content)
    return chart


def _diagram(content: Content) -> Any:
    spots, top = content.barcode.spots, content.barcode.top
    span = (-0.02 * top, top * _MARGIN)
    chart = _figure(380, x_range=span, y_range=span, x_axis_label="birth", y_axis_label="death")
    chart.add_layout(Slope(gradient=1, y_intercept=0, line_color=_GREY))
    chart.add_layout(Span(location=top * _ENDLESS, line_color=_GREY, line_dash="dotted"))
    for dim, limit in content.limits.items():
        chart.add_layout(
            Slope(gradient=limit.ratio, y_intercept=0, line_color=_COLOURS[dim], line_dash="dashed")
        )
    dims, birth, death = (spots[name].to_numpy() for name in ("dim", "birth", "death"))
    for dim in np.unique(dims):
        chart.scatter(
            birth[dims == dim],
            np.minimum(death[dims == dim], top * _ENDLESS),
            color=_COLOURS[dim],
            alpha=0.4,
            legend_label=f"{HOLES[dim]}s",
        )
    shown = chart.scatter(
        "birth",
        "death",
        source=_bar_source(content),
        size="size",
        color="colour",
        alpha="alpha",
        selection_line_color="black",
        selection_line_width=2,
        selection_alpha=1,
    )
    shown.nonselection_glyph = None
    _choosing(chart, shown)
    chart.legend.location = "bottom_right"
    return chart


def _curves(content: Content) -> Any:
    curves, top = content.barcode.curves, content.barcode.top
    chart = _figure(380, x_range=(0, top), x_axis_label="distance", y_axis_label="how many")
    dims, steps, betti = (column.to_numpy() for column in curves.columns)
    for dim in np.unique(dims):
        counts = betti[dims == dim]
        chart.step(
            np.r_[0, steps[dims == dim], CURVE_STEPS + 1] * (top / CURVE_STEPS),
            # A logarithmic axis that still has a place for 0.
            np.log1p(np.r_[0, counts, counts[-1]]),
            mode="after",
            color=_COLOURS[dim],
            width=2,
            legend_label=f"{HOLES[dim]}s",
        )
    ticks = {
        math.log1p(n): f"{n:,}" for n in (0, 1, 2, 3, 5, *(10**power for power in range(1, 10)))
    }
    chart.yaxis[0].update(ticker=list(ticks), major_label_overrides=ticks)
    chart.ygrid.ticker = list(ticks)
    _mark_scale(chart, content)
    return chart


def _mark_scale(chart: Any, content: Content) -> None:
    scale = content.scale.distance
    chart.add_layout(
        Span(location=scale, dimension="height", line_color="#333", line_dash="dashed")
    )
