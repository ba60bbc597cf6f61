"""Pictures of a result in Python: a page that a notebook displays, or Matplotlib axes."""

import html
import math
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine, Table
from ductda.engine.database import Database
from ductda.engine.duck import DuckDBEngine
from ductda.engine.journal import Journal
from ductda.errors import InputError
from ductda.io.output.barcode_plot import MOST_BARS, STEPS, draw_panel
from ductda.reporting.excerpt import barcode_excerpt
from ductda.reporting.features import share_room
from ductda.reporting.page.content import Content, Picture
from ductda.reporting.page.file import render
from ductda.runtime.result import page_of, summary
from ductda.topology.conversions import whole_result

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ENDS = ["dim", "birth", "death"]


@dataclass(frozen=True, repr=False)
class Display:
    """A notebook displays this when it is the last value of a cell."""

    html: str
    """The whole page, which works offline."""
    height: int

    def _repr_html_(self) -> str:
        # With no allow-same-origin, the page cannot reach the notebook or its kernel.
        return (
            f'<iframe title="ductda" sandbox="allow-scripts allow-downloads" '
            f'style="width: 100%; height: {self.height}px; border: 0" '
            f'srcdoc="{html.escape(self.html)}"></iframe>'
        )

    def __repr__(self) -> str:
        return "<a ductda page: a notebook displays it, and .html holds its text>"


def show(result: Any) -> Display:
    """What a notebook displays for the result of `report`, `mapper` or `barcode`.

    The first two show their page. Any other table with dim, birth and death shows as a barcode,
    with the ids around each hole if it has the column cycle.
    """
    if page := page_of(result):
        return Display(page(), 760)
    if {"node", "id"} <= {*getattr(result, "column_names", ())}:
        raise InputError(
            "a Mapper graph is drawn only from the very table that ductda.mapper returned; "
            'for a page, give it output="graph.html"'
        )
    table, facts, measure = _bars(result)
    birth, edge = table["birth"].to_numpy(), _left_edge(table)
    table = table.set_column(_ENDS.index("birth"), "birth", [np.maximum(birth, edge)])
    with _uploaded(table) as (engine, bars):
        dims = np.unique(table["dim"].to_numpy()).tolist()
        marked = table.filter(table["stands_out"])["dim"].to_pylist()
        eps = dict.fromkeys(dims, facts["eps"] if measure == "distance" else math.inf)
        eps |= {2: facts["void_eps"]} if "void_eps" in facts else {}
        barcode = barcode_excerpt(engine, bars, eps, {dim: marked.count(dim) for dim in dims})
    barcode = replace(barcode, bars=[replace(b, is_early=b.birth == edge) for b in barcode.bars])
    holes, _ = share_room(barcode.bars)
    ids = pa.table({"id": list(dict.fromkeys(id_ for hole in holes for id_ in hole.rows))})
    picture = Picture(ids, [facts.get("id") or "id"], holes)
    return Display(render(Content(facts, barcode, picture, measure=measure)), 560)


def plot(
    bars: Any, ax: "Axes | None" = None, *, kind: Literal["diagram", "barcode"] = "diagram"
) -> "Axes":
    """Draw a persistence diagram, or the longest bars, on Matplotlib axes, and return the axes.

    `bars` is a table with dim, birth and death. With no `ax`, pyplot makes a new figure.
    """
    if kind not in ("diagram", "barcode"):
        raise InputError(f'kind must be "diagram" or "barcode"; got {kind!r}')
    if find_spec("matplotlib") is None:
        raise InputError("plot needs Matplotlib; run: pip install matplotlib, or use ductda.show")
    table, facts, measure = _bars(bars)
    with _uploaded(table) as (engine, rows):
        if kind == "diagram":
            parts = [engine.sql("homology/7_plotted", bars=rows, infinity=math.inf, steps=STEPS)]
        else:
            longest = {"judged": rows, "eps": math.inf, "most": MOST_BARS}
            dims = range(len(facts["bars"]))
            parts = [engine.sql("report/5_shown_bars", dim=dim, **longest) for dim in dims]
        drawn = pa.concat_tables(map(engine.fetch, parts))
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(layout="constrained")[1]
    draw_panel(ax, kind, drawn, facts, measure)
    return ax


def _bars(result: Any) -> tuple[pa.Table, dict[str, Any], str]:
    """The bars with every column of a report's, their summary, and what their ends measure."""
    given = whole_result(result, "barcode", _ENDS)
    # A row with neither end only names a group that has no bars.
    given = given.filter(np.logical_or(given["birth"].is_valid(), given["death"].is_valid()))
    if not given.num_rows:
        raise InputError("this barcode has no bars, so there is nothing to draw")
    try:
        dim, birth, death = (given[name].cast(pa.float64()).to_numpy() for name in _ENDS)
        is_sound = np.isin(dim, range(100)) & ~np.isnan(birth) & ~np.isnan(death)
        is_sound &= np.isfinite(birth) | (birth != death)
    except pa.ArrowException:
        is_sound = np.array([False])
    if not is_sound.all():
        raise InputError("each bar needs numbers as its dim, birth and death, with inf for no end")
    facts: dict[str, Any] = {}
    with suppress(InputError):
        facts = summary(given)
    measure = "value" if birth.min() < 0 or birth[dim == 0].any() else "distance"
    measure = "value" if "superlevel" in facts else measure
    if (death < birth).any():
        birth, death, measure = -birth, -death, "minus the value"
    dim = dim.astype(np.int32)
    columns = {"dim": dim, "birth": birth, "death": death}
    for name, absent in {"stands_out": pa.bool_(), "cycle": pa.list_(pa.int64())}.items():
        columns[name] = given[name] if name in given.column_names else pa.nulls(len(dim), absent)
    # The summary may be that of a larger table, from which these bars were filtered.
    facts["bars"] = np.bincount(dim).tolist()
    facts["betti"] = np.bincount(dim, np.isinf(death)).tolist()
    facts["eps"] = math.inf if facts.get("eps") is None else facts["eps"]
    facts.pop("groups", None)
    if facts.get("by") in given.column_names:
        facts["groups"] = len(given[facts["by"]].unique())
    return pa.table(columns), facts, measure


def _left_edge(bars: pa.Table) -> float:
    """Where a bar that is born at -inf is drawn from: a little before every finite end."""
    ends = np.append(bars["birth"], bars["death"])
    ends = ends[np.isfinite(ends)] if np.isfinite(ends).any() else np.zeros(1)
    return float(np.nextafter(ends.min() - (np.ptp(ends) or 1) / 10, -math.inf))


@contextmanager
def _uploaded(table: pa.Table) -> Iterator[tuple[Engine, Table]]:
    with closing(Database(None)) as database, DuckDBEngine(database, Journal(quiet=True)) as engine:
        yield engine, engine.upload("bars", table)
