"""Fills the page's template, and writes it whole or not at all."""

import json
import math
from base64 import b64encode
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from ductda.engine.scratch import Scratch
from ductda.errors import InputError
from ductda.io.output.whole_file import WholeFile, writable_path
from ductda.options import PathLike
from ductda.reporting.page import content as bounds
from ductda.reporting.page.content import Content, Picture
from ductda.version import __version__


class Page(WholeFile):
    """Refuses at once, before any work, if the page could not be written."""

    def __init__(self, target: PathLike) -> None:
        super().__init__(target, writable_path(target))
        if Path(target).suffix.lower() not in (".html", ".htm"):
            raise InputError(
                f"cannot write {target}: a report's name must end in .html; --db keeps its tables"
            )

    def write(self, content: Content, scratch: Scratch) -> None:
        # Imported here because Bokeh is slow to import.
        from ductda.reporting.page import charts

        data = {"charts": charts.draw(content), **_for_script(content)}
        text = _template().render(vars(content), library=charts.library(), data=data)
        with self.opened(scratch) as file:
            # A file's name may hold bytes that are no text.
            file.write(text.encode(errors="replace"))


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # Bokeh defines each object where it first occurs, so the keys must keep their order.
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters.update(number=number, clipped=clipped)
    environment.globals.update(bounds=bounds, infinity=math.inf, version=__version__)
    return environment.get_template("report.html")


def number(value: float | None) -> str:
    """Counts in full, and other numbers to about four digits."""
    if value is None:
        return "\N{EN DASH}"
    if isinstance(value, int) or 1000 <= abs(value) < 1e15:
        return f"{value:,.0f}"
    return f"{value:.4g}"


def clipped(value: object) -> str:
    text = str(value)
    return text if len(text) <= bounds.LONGEST_TEXT else f"{text[: bounds.LONGEST_TEXT]}…"


def _for_script(content: Content) -> dict[str, Any]:
    picture, bars = content.picture, content.barcode.bars
    places = {id_: place for place, id_ in enumerate(picture.rows["id"].to_pylist())}
    cycles = [[[places[id_] for id_ in simplex] for simplex in bar.cycle] for bar in bars]
    order = sorted(range(len(bars)), key=lambda at: not bars[at].stands_out)
    corners = [place for at in order for simplex in cycles[at] for place in simplex]
    projection = picture.projection
    return {
        "bars": [
            {"cycle": cycle, "size": bar.size} for bar, cycle in zip(bars, cycles, strict=True)
        ],
        "rows": _listed_rows(picture, list(dict.fromkeys(corners))),
        "classes": {"piece": picture.pieces, "colour": picture.colours},
        "axes": [clipped(name) for name in projection.names],
        # Half the size of decimals.
        "coordinates": [
            b64encode(axis.astype("<f8").tobytes()).decode() for axis in projection.coordinates.T
        ],
        "periods": [period if period < math.inf else None for period in projection.periods],
    }


def _listed_rows(picture: Picture, places: list[int]) -> dict[int, list[str]]:
    """As many as there is room for. As text, since JavaScript would round a long id."""
    rows, room = {}, bounds.MOST_LISTED_BYTES
    for place in places:
        cells = [clipped(column[place].as_py()) for column in picture.rows.columns]
        room -= len(jinja2.utils.htmlsafe_json_dumps({place: cells}, json.dumps))
        if room < 0:
            break
        rows[place] = cells
    return rows
