"""Fills a page's template, and writes it whole or not at all."""

import math
from functools import cache
from typing import Any

import jinja2

from ductda.engine.scratch import Scratch
from ductda.errors import InputError
from ductda.io.output.whole_file import WholeFile, writable_path
from ductda.options import PathLike, is_page_name
from ductda.reporting.page import content as bounds
from ductda.reporting.page.content import Content
from ductda.reporting.page.script_data import clipped, script_data
from ductda.reporting.recipe import file_name
from ductda.version import __version__


class Page(WholeFile):
    """Refuses at once, before any work, if the page could not be written."""

    def __init__(self, target: PathLike) -> None:
        super().__init__(target, writable_path(target))
        if not is_page_name(target):
            raise InputError(
                f"cannot write {target}: a report's name must end in .html; --db keeps its tables"
            )

    def write(self, text: str, scratch: Scratch) -> None:
        with self.opened(scratch) as file:
            file.write(text.encode())


def render(content: Content) -> str:
    # Imported here because Bokeh is slow to import.
    from ductda.reporting.page import charts

    data = {"charts": charts.draw(content), **script_data(content)}
    report = vars(content.report) if content.report else {}
    values = vars(content) | report | {"unit": content.unit}
    return fill("report.html" if report else "barcode.html", values, data)


def fill(template: str, values: dict[str, Any], data: dict[str, Any]) -> str:
    """The template reads the `values`, and its scripts the `data`."""
    from ductda.reporting.page import charts

    text = _templates().get_template(template).render(values, library=charts.library(), data=data)
    # A file's name may hold bytes that are no text.
    return text.encode(errors="replace").decode()


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # Bokeh defines each object where it first occurs, so the keys must keep their order.
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters.update(number=number, clipped=clipped, file_name=file_name)
    environment.globals.update(bounds=bounds, infinity=math.inf, version=__version__)
    return environment


def number(value: float | None) -> str:
    """Counts in full, and other numbers to about four digits."""
    if value is None:
        return "\N{EN DASH}"
    if isinstance(value, int) or 1000 <= abs(value) < 1e15:
        return f"{value:,.0f}"
    return f"{value:.4g}"
