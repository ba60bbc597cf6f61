"""The options that say how to read the user's data."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from ductda.errors import InputError
from ductda.io.metric_options import MetricOptions
from ductda.options import Help, check_choice, check_count

Data = Annotated[
    Any, Help("A file, a glob, or a table in the --db database.", "INPUT", positional=True)
]
By = Annotated[str | int | None, Help("Analyse each group of this column apart.", "COLUMN")]

_ANSWERS = {"yes": True, "true": True, "no": False, "false": False}
_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True, kw_only=True)
class InputOptions(MetricOptions):
    """Which rows and columns are the points, and how a text file is laid out."""

    id: Annotated[
        str | int | None,
        Help("The column that names the rows. Default: id, else the row number.", "COLUMN"),
    ] = None
    columns: Annotated[
        str | Sequence[str | int] | None,
        Help("The coordinates, by name or position from 1. Default: all numeric.", "A,B,C"),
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

    @property
    def separator(self) -> str | None:
        """The delimiter as a character. A space stands for any run of spaces and tabs."""
        return self.delimiter and _DELIMITER_NAMES.get(self.delimiter, self.delimiter)

    @property
    def has_header(self) -> bool | None:
        return _ANSWERS[self.header] if isinstance(self.header, str) else self.header
