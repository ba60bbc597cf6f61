"""What a command returns: rows, views, and a summary that can print itself."""

import json
import math
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, TypeVar, dataclass_transform

import pyarrow as pa

from ductda.engine.base import Query
from ductda.errors import InputError
from ductda.runtime.text import as_text, table_lines

PREVIEW_ROWS = 40
SUMMARY_KEY = b"ductda"
PREVIEW_KEY = b"ductda.preview"
"""In the metadata of a table that holds only some of a result's rows, or none."""

Lines = Iterator[tuple[str, Any]]
"""A label and a value for each printed line."""


@dataclass_transform(frozen_default=True)
class Summary:
    """One section of a result's summary. A subclass is a frozen dataclass.

    Its fields are keys of `--json` and of `ductda.summary`. A field whose default is None is left
    out while it is None. Override `lines` for wording other than one line for each field.
    """

    is_detail: ClassVar[bool] = False
    """Whether only `--verbose` prints it."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True)(cls)

    def as_dict(self) -> dict[str, Any]:
        return {
            key: value
            for key, value in vars(self).items()
            if value is not None or not hasattr(type(self), key)
        }

    def lines(self) -> Lines:
        for key, value in vars(self).items():
            yield key.replace("_", " "), value


Section = TypeVar("Section", bound=Summary)


@dataclass(frozen=True)
class Preview:
    """The few rows that the command line shows below the summary."""

    fetch: Callable[[], pa.Table]
    total: int = 0
    """How many rows they were taken from, if `-o` would write more of them."""
    which: str = ""
    """How they were chosen, such as `the longest of each dimension`."""
    lines: Callable[[pa.Table], Iterable[str]] = table_lines


@dataclass(frozen=True)
class Result:
    """The steps before the answer, such as reading the input, describe themselves with one too.

    `answer + step` has the rows of the answer, and the summary and views of both.
    """

    summary: Sequence[Summary] = ()
    views: Mapping[str, Query] = field(default_factory=dict)
    """What a database shows. They must read only kept tables."""
    rows: Query | None = None
    """None if there are none, or if the command has passed them to `Run.deliver` itself."""
    preview: Preview | None = None
    page: Callable[[], str] | None = None
    """Makes the HTML that `ductda.show` displays. It reads no table, since the run has ended."""

    def __add__(self, step: "Result") -> "Result":
        views = {**step.views, **self.views}
        return replace(self, summary=[*self.summary, *step.summary], views=views)

    def section(self, kind: type[Section]) -> Section:
        return next(section for section in self.summary if isinstance(section, kind))

    def summary_dict(self) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        for section in self.summary:
            merged |= {key: v for key, v in section.as_dict().items() if key not in merged}
        return merged

    def summary_lines(self, verbose: bool) -> Iterator[tuple[str, str]]:
        for kind in dict.fromkeys(map(type, self.summary)):
            section: Summary = self.section(kind)
            if verbose or not section.is_detail:
                for label, value in section.lines():
                    if value is not None and value != []:
                        yield label, as_text(value)


def summary(result: pa.Table | pa.RecordBatchReader) -> dict[str, Any]:
    """The summary of a command's result, with the keys that `--json` prints."""
    metadata = getattr(getattr(result, "schema", None), "metadata", None) or {}
    if SUMMARY_KEY not in metadata:
        raise InputError("this is not the result of a ductda command, so it has no summary")
    return dict(json.loads(metadata[SUMMARY_KEY]))


# By the id of a result's table. A page holds rows of the input, so it stays out of the table's
# metadata, which would carry them into any file that the table is saved as.
_PAGES: dict[int, Callable[[], str]] = {}


def attach_page(table: object, page: Callable[[], str]) -> None:
    _PAGES[id(table)] = page
    weakref.finalize(table, _PAGES.pop, id(table), None)


def page_of(table: object) -> Callable[[], str] | None:
    return _PAGES.get(id(table))


def strict_json(value: Any) -> Any:
    """JSON has no infinity; null stands for it."""
    if isinstance(value, dict):
        return {key: strict_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [strict_json(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
