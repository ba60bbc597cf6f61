"""The page's charts, as Bokeh documents. The scripts find their parts by name.

No axis label holds users' text: Bokeh would read what is between dollar signs as a formula.
"""

import math
from typing import Any

import numpy as np
from bokeh.embed import json_item
from bokeh.models import ColumnDataSource, HoverTool
from bokeh.models.annotations.geometry import Slope, Span
from bokeh.plotting import figure
from bokeh.resources import Resources

from ductda.reporting.page.content import CURVE_STEPS, Content, kind_of
from ductda.reporting.page.script_data import DIMENSION_COLOURS

_GREY, _FAINT = "#8a919b", "#5b636e"
# As shares of the shown span: where an axis ends, and where a bar that goes on is drawn to.
_MARGIN, _ENDLESS = 1.1, 1.06


def library() -> str:
    """BokehJS, without the parts that these charts do not need."""
    return "\n".join(Resources(mode="inline", components=["bokeh"], log_level="warn").js_raw)


def draw(content: Content) -> dict[str, Any]:
    charts = {"barcode": _barcode(content), "diagram": _diagram(content)}
    if content.report:
        charts |= {"stage": stage(), "curves": _curves(content)}
    return {name: json_item(chart) for name, chart in charts.items()}


def stage() -> Any:
    """Empty layers in pixels, from back to front, which `stage.js` fills."""
    ranges: dict[str, Any] = {"x_range": (0, 1), "y_range": (1, 0)}
    chart: Any = figure(sizing_mode="stretch_both", tools="", min_border=0, **ranges)
    chart.toolbar_location = chart.outline_line_color = None
    chart.axis.visible = chart.grid.visible = False

    def layer(name: str, columns: str) -> dict[str, Any]:
        return {"source": ColumnDataSource({key: [] for key in columns.split()}, name=name)}

    line, dot = "xs ys colour width", "x y size colour"
    stroke = {"line_color": "colour", "line_width": "width", "line_join": "round"}
    fill = {"size": "size", "fill_color": "colour"}
    chart.multi_line("xs", "ys", **stroke, **layer("guides", line))
    chart.scatter("x", "y", **fill, line_color=None, **layer("dots", dot))
    chart.scatter("x", "y", size="size", marker="x", line_color="colour", **layer("crosses", dot))
    chart.patches("xs", "ys", color="colour", line_width=1, **layer("faces", "xs ys colour"))
    chart.multi_line("xs", "ys", **stroke, **layer("lines", line))
    chart.scatter("x", "y", **fill, line_color="white", **layer("marks", dot))
    chart.text(
        "x",
        "y",
        text="text",
        text_align="align",
        text_baseline="middle",
        text_font_size="12px",
        text_color=_FAINT,
        background_fill_color="white",
        background_fill_alpha=0.8,
        **layer("labels", "x y text align"),
    )
    return chart


def _figure(**options: Any) -> Any:
    # No tool takes the wheel or a drag unasked, so the page always scrolls.
    chart: Any = figure(
        sizing_mode="stretch_both", tools="box_zoom,reset,save", active_drag=None, **options
    )
    chart.toolbar.logo = None
    chart.grid.grid_line_color = "#eef0f3"
    chart.outline_line_color = None
    chart.axis.axis_label_text_font_style = "normal"
    chart.axis.axis_label_text_font_size = "12px"
    chart.axis.axis_label_standoff = 2
    chart.axis.axis_line_color = chart.axis.major_tick_line_color = _GREY
    chart.axis.minor_tick_line_color = None
    chart.axis.ticker.desired_num_ticks = 4
    return chart


def _colour(dim: int) -> str:
    return DIMENSION_COLOURS[dim % len(DIMENSION_COLOURS)]


def _at(content: Content, share: float) -> float:
    return content.barcode.low + share * (content.barcode.top - content.barcode.low)


def _label(content: Content, name: str) -> str:
    return f"{name} ({content.unit})" if content.unit else name


def _plural(content: Content, dim: int) -> str:
    return "clusters" if content.report and not dim else f"{kind_of(dim)}s"


def _sources(content: Content) -> tuple[ColumnDataSource, ColumnDataSource]:
    """The bars, and the chosen ones among them, which `bars.js` fills."""
    bars = content.barcode.bars
    columns: dict[str, Any] = {
        "name": [bar.name for bar in bars],
        "place": [-(at + bar.dim) for at, bar in enumerate(bars)],
        "birth": [bar.birth for bar in bars],
        "death": [min(bar.death, _at(content, _ENDLESS)) for bar in bars],
        "life": [
            f"{-np.inf if bar.is_early else bar.birth:.4g} to {bar.death:.4g} {content.unit}"
            for bar in bars
        ],
        "colour": [_colour(bar.dim) for bar in bars],
        "alpha": [0.35 if bar.stands_out is False else 1.0 for bar in bars],
        "size": [10 if bar.stands_out and bar.dim else 6 for bar in bars],
    }
    empty: dict[str, Any] = {key: [] for key in columns}
    return ColumnDataSource(columns, name="bars"), ColumnDataSource(empty, name="chosen")


def _add_tips(chart: Any, bars: Any) -> None:
    chart.add_tools(HoverTool(renderers=[bars], tooltips="@name: @life", visible=False))


def _barcode(content: Content) -> Any:
    bars, (source, chosen) = content.barcode.bars, _sources(content)
    low, right = content.barcode.low, _at(content, _MARGIN)
    chart = _figure(x_range=(low, right), x_axis_label=_label(content, content.measure))
    chart.hbar(y="place", height=1.2, left=low, right=right, source=chosen, color="#ffe9a8")
    style = {"fill_color": "colour", "fill_alpha": "alpha", "line_color": None, "height": 0.7}
    _add_tips(chart, chart.hbar(y="place", left="birth", right="death", source=source, **style))
    places, end = np.array(source.data["place"]), _at(content, _ENDLESS)
    endless = places[[bar.death > end for bar in bars]]
    chart.scatter(end, endless, marker="triangle", angle=-math.pi / 2, size=7, color="#333")
    middles = {
        int(places[[bar.dim == dim for bar in bars]].mean()): _plural(content, dim)
        for dim in {bar.dim for bar in bars}
    }
    chart.yaxis[0].update(ticker=list(middles), major_label_overrides=middles)
    chart.yaxis.major_tick_line_color = chart.ygrid.grid_line_color = None
    return chart


def _diagram(content: Content) -> Any:
    spots, (source, chosen) = content.barcode.spots, _sources(content)
    span, end = (_at(content, -0.04), _at(content, _MARGIN)), _at(content, _ENDLESS)
    labels = {"x_axis_label": _label(content, "birth"), "y_axis_label": _label(content, "death")}
    chart = _figure(x_range=span, y_range=span, **labels)
    chart.add_layout(Slope(gradient=1, y_intercept=0, line_color=_GREY))
    chart.add_layout(Span(location=end, line_color=_GREY, line_dash="dotted"))
    for dim, limit in content.report.limits.items() if content.report else ():
        chart.add_layout(
            Slope(gradient=limit.ratio, y_intercept=0, line_color=_colour(dim), line_dash="dashed")
        )
    dims, birth, death = (spots[name].to_numpy() for name in ("dim", "birth", "death"))
    for dim in np.unique(dims).tolist():
        ends = birth[dims == dim], np.minimum(death[dims == dim], end)
        chart.scatter(*ends, size=3, color=_colour(dim), alpha=0.4)
    style = {"size": "size", "color": "colour", "alpha": "alpha"}
    _add_tips(chart, chart.scatter("birth", "death", source=source, **style))
    chart.scatter("birth", "death", source=chosen, size=16, fill_color=None, line_color="black")
    return chart


def _curves(content: Content) -> Any:
    curves, top = content.barcode.curves, content.barcode.top
    labels = {"x_axis_label": _label(content, content.measure), "y_axis_label": "how many"}
    chart = _figure(x_range=(0, top), **labels)
    dims, steps, betti = (column.to_numpy() for column in curves.columns)
    for dim in np.unique(dims).tolist():
        counts = betti[dims == dim]
        chart.step(
            np.r_[0, steps[dims == dim], CURVE_STEPS + 1] * (top / CURVE_STEPS),
            # A logarithmic axis that still has a place for 0.
            np.log1p(np.r_[0, counts, counts[-1]]),
            mode="after",
            color=_colour(dim),
            width=2,
            legend_label=_plural(content, dim),
        )
    ticks = {math.log1p(n): f"{n:,}" for n in (0, 1, 2, 5, *(10**power for power in range(1, 10)))}
    chart.yaxis[0].update(ticker=list(ticks), major_label_overrides=ticks)
    chart.ygrid.ticker = list(ticks)
    return chart
