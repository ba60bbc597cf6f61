"""The options that say how to read the user's data."""

import csv
import io
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from typing import Annotated, Any

from ductda.errors import InputError
from ductda.io.metric_options import MetricOptions
from ductda.options import Help, changed, check_choice, check_count

Data = Annotated[
    Any, Help("A file, a glob, or a table in the --db database.", "INPUT", positional=True)
]
By = Annotated[str | int | None, Help("Analyse each group of this column apart.", "COLUMN")]

_MATRIX_KINDS = ("matrix", "correlation", "adjacency")
_ANSWERS = {"yes": True, "true": True, "no": False, "false": False}
_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True, kw_only=True)
class InputOptions(MetricOptions):
    """Which rows and columns are the points, and how a text file is laid out."""

    kind: Annotated[
        str | None,
        Help(
            "What the input holds: points, edges, matrix (of distances), correlation or adjacency.",
            "KIND",
        ),
    ] = None
    absolute: Annotated[
        bool, Help("With --kind correlation, the distance is 1 - abs(r) in place of 1 - r.")
    ] = False
    layout: Annotated[
        str | None, Help("What a matrix lists: full, lower, upper or condensed.", "NAME")
    ] = None
    id: Annotated[
        str | int | None,
        Help(
            "The column that names the rows, or none for row numbers. Default: the table's key.",
            "COLUMN",
        ),
    ] = None
    columns: Annotated[
        str | Sequence[str | int] | None,
        Help(
            "The coordinates, by name or position from 1. Default: all numeric but keys.", "A,B,C"
        ),
    ] = None
    where: Annotated[str | None, Help("Take only the rows that meet this condition.", "SQL")] = None
    delimiter: Annotated[
        str | None, Help("What separates a text file's values: a character, tab or space.", "CHAR")
    ] = None
    decimal: Annotated[str | None, Help("The decimal mark: a point or a comma.", "CHAR")] = None
    header: Annotated[
        bool | str | None, Help("Whether the first row names the columns.", "yes|no")
    ] = None
    skip: Annotated[int, Help("Ignore this many lines at the top of the file.", "N", int)] = 0
    encoding: Annotated[
        str | None, Help("A text file's encoding, such as cp1252. Default: UTF-8.", "NAME")
    ] = None
    sheet: Annotated[str | None, Help("The sheet of a spreadsheet to read.", "NAME")] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("kind", self.kind, (None, "points", "edges", *_MATRIX_KINDS))
        check_choice("layout", self.layout, (None, "full", "lower", "upper", "condensed"))
        if self.layout is not None and self.kind not in _MATRIX_KINDS:
            raise InputError("--layout describes a matrix; add --kind matrix")
        if self.absolute and self.kind != "correlation":
            raise InputError("--absolute describes correlations; add --kind correlation")
        check_count("skip", self.skip, least=0)
        if self.decimal not in (None, ".", ","):
            raise InputError(f"decimal must be '.' or ','; got {self.decimal!r}")
        if not isinstance(self.header, bool):
            check_choice("header", self.header, (None, *_ANSWERS))
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise InputError(
                f"delimiter must be one character, tab or space; got {self.delimiter!r}"
            )
        if self.where is not None and not (isinstance(self.where, str) and self.where.strip()):
            raise InputError(f"where must be a SQL condition such as x > 0; got {self.where!r}")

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
