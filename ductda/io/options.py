"""The options that say how to read the user's data."""

import csv
import io
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from typing import Annotated

from ductda.errors import InputError
from ductda.io.metric_options import PRECOMPUTED, MetricOptions
from ductda.options import Choice, Count, Option, changed

_MATRIX_KINDS = ("matrix", "correlation", "adjacency")
_ANSWERS = {"yes": True, "true": True, "no": False, "false": False}
_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True, kw_only=True)
class TextOptions:
    """Text files and spreadsheets."""

    delimiter: Annotated[
        str | None, Option("What separates the values: a character, tab or space.", "CHAR")
    ] = None
    decimal: Annotated[
        str | None, Option("The decimal mark: a point or a comma.", Choice("CHAR", (".", ",")))
    ] = None
    header: Annotated[
        bool | str | None, Option("Whether the first row names the columns.", "yes|no")
    ] = None
    skip: Annotated[int, Option("Ignore this many lines at the top of the file.", Count())] = 0
    encoding: Annotated[
        str | None, Option("The text's encoding, such as cp1252. Default: UTF-8.", "NAME")
    ] = None
    sheet: Annotated[str | None, Option("The sheet of a spreadsheet to read.", "NAME")] = None


@dataclass(frozen=True, kw_only=True)
class TableOptions:
    """Rows and columns."""

    id: Annotated[
        str | int | None,
        Option(
            "The column that names the rows, or none for row numbers. Default: the table's key.",
            "COLUMN",
        ),
    ] = None
    columns: Annotated[
        str | Sequence[str | int] | None,
        Option(
            "The coordinates, by name or position from 1. Default: every numeric column that is "
            "not a key.",
            "A,B,C",
        ),
    ] = None
    where: Annotated[str | None, Option("Take only the rows that meet this condition.", "SQL")] = (
        None
    )
    kind: Annotated[
        str | None,
        Option(
            "What the input holds: points, edges, matrix (of distances), correlation, adjacency, "
            "or grid (a series, an image or a volume, for a barcode).",
            Choice("KIND", ("points", "edges", *_MATRIX_KINDS, "grid"), instead=PRECOMPUTED),
        ),
    ] = None
    absolute: Annotated[
        bool, Option("With --kind correlation, the distance is 1 - abs(r) in place of 1 - r.")
    ] = False
    layout: Annotated[
        str | None,
        Option(
            "Which entries a matrix lists: full, lower, upper or condensed.",
            Choice("NAME", ("full", "lower", "upper", "condensed")),
        ),
    ] = None


@dataclass(frozen=True, kw_only=True)
class InputOptions(TextOptions, MetricOptions, TableOptions):
    """All that says how to read the input."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.layout is not None and self.kind not in _MATRIX_KINDS:
            raise InputError("--layout describes a matrix; add --kind matrix")
        if self.absolute and self.kind != "correlation":
            raise InputError("--absolute describes correlations; add --kind correlation")
        if not isinstance(self.header, bool | None):
            Choice("", _ANSWERS).check("header", self.header)
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise InputError(
                f"--delimiter must be one character, tab or space; got {self.delimiter!r}"
            )
        if self.where is not None and not (isinstance(self.where, str) and self.where.strip()):
            raise InputError(f"--where must be a SQL condition such as x > 0; got {self.where!r}")

    def refuse_unless_points(self, kind: str, allowed: Collection[str] = ()) -> None:
        """Refuse the options that would have no effect on this other kind of input."""
        given = changed(self)
        if self.metric == "euclidean":
            given.pop("metric", None)
        for name in ("id", "columns", "where", *(field.name for field in fields(MetricOptions))):
            if name not in allowed and name in given:
                raise InputError(f"--{name} does not apply to --kind {kind}; leave it out")

    @property
    def gives_distances(self) -> bool:
        """Whether the input relates pairs, and so has no coordinates."""
        return self.kind not in (None, "points")

    @property
    def separator(self) -> str | None:
        """The delimiter as a character. A space stands for any run of spaces and tabs."""
        return self.delimiter and _DELIMITER_NAMES.get(self.delimiter, self.delimiter)

    @property
    def has_header(self) -> bool | None:
        return _ANSWERS[self.header] if isinstance(self.header, str) else self.header


def split_list(text: str) -> list[str]:
    """The items of an option's text such as `a,b,"c, d"`. A line break separates them too."""
    rows = csv.reader(io.StringIO(text, newline=""), skipinitialspace=True)
    return [item for row in rows for item in row]
