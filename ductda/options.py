"""How a command's signature describes its options, for Python and the command line alike."""

import math
import numbers
import os
import re
from collections.abc import Collection, Mapping
from dataclasses import KW_ONLY, dataclass, field, fields
from enum import Enum
from typing import Annotated, Any, TypeGuard

from ductda.errors import InputError

PathLike = str | os.PathLike[str]

_BYTES_PER_UNIT = {"": 1, "b": 1} | {
    prefix + ending: base**power
    for power, prefix in enumerate("kmgt", start=1)
    for ending, base in (("", 1000), ("b", 1000), ("ib", 1024))
}


class FileUse(Enum):
    """A run refuses to write any file that one of its READ parameters leads to."""

    READ = "read"
    WRITE = "write"


InputFile = Annotated[Any, FileUse.READ]
"""A path or glob, a table's name, or data in memory."""
InputSql = Annotated[str, FileUse.READ]
"""SQL, which may name files."""
OutputFile = Annotated[PathLike | None, FileUse.WRITE]


@dataclass(frozen=True)
class Values:
    """What an option accepts. This base class takes anything; `--help` shows it as `metavar`."""

    metavar: str

    def parse(self, text: str) -> Any:
        return text

    def check(self, option: str, value: Any) -> Any:
        """The value as the command gets it, or an InputError."""
        return value


@dataclass(frozen=True, kw_only=True)
class Count(Values):
    metavar: str = "N"
    least: int = 0
    most: float = math.inf

    def parse(self, text: str) -> Any:
        return int(text)

    def check(self, option: str, value: Any) -> int:
        is_whole = isinstance(value, numbers.Integral) and not isinstance(value, bool)
        if not is_whole or value < self.least:
            raise _wrong(option, f"a whole number, {self.least} or more", value)
        if value > self.most:
            raise _wrong(option, f"at most {self.most:,}", value)
        return int(value)


@dataclass(frozen=True, kw_only=True)
class Number(Values):
    metavar: str = "X"
    least: float = 0
    most: float = math.inf

    def parse(self, text: str) -> Any:
        return float(text)

    def check(self, option: str, value: Any) -> float:
        is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
        if not is_number or not self.least <= value <= self.most:
            noun = "a distance" if self is DISTANCE else "a number"
            end = " or more" if self.most == math.inf else f" to {self.most:g}"
            raise _wrong(option, f"{noun}, {self.least:g}{end}", value)
        return float(value)


DISTANCE = Number(metavar="DISTANCE")


@dataclass(frozen=True)
class Choice(Values):
    names: Collection[str]
    _: KW_ONLY
    instead: Mapping[str, str] = field(default_factory=dict, compare=False)
    """For a value that another library takes, the option that does the same here."""

    def check(self, option: str, value: Any) -> str:
        name = str(value).replace("_", "-")
        if name in self.instead:
            raise InputError(f"{option} has no value {value!r}; give {self.instead[name]}")
        if name not in self.names:
            raise _wrong(option, f"one of {', '.join(self.names)}", value)
        return name


@dataclass(frozen=True)
class Option:
    """Annotates a parameter of a command. Text in place of `values` is the metavar of any value."""

    help: str
    values: Values | str = ""
    short: str | None = None
    positional: bool = False
    python_only: bool = False


By = Annotated[str | int | None, Option("Analyse each group of this column separately.", "COLUMN")]


def _wrong(option: str, expected: str, value: object) -> InputError:
    return InputError(f"{option} must be {expected}; got {value!r}")


def flag(name: str) -> str:
    """A parameter as the command line spells it. Errors use this, and Python respells them."""
    return f"--{name.replace('_', '-')}"


def changed(options: Any) -> dict[str, Any]:
    """The fields of a dataclass of options that are not at their defaults."""
    pairs = ((field, getattr(options, field.name)) for field in fields(options))
    # An option with no default may hold a table, which is costly to print or compare.
    return {
        f.name: v
        for f, v in pairs
        if (v is not None if f.default is None else str(v) != str(f.default))
    }


def is_url(name: object) -> TypeGuard[str]:
    return isinstance(name, str) and bool(re.match(r"[a-zA-Z][\w+.-]+://", name))


def is_folder_name(name: object) -> bool:
    return isinstance(name, str) and name.endswith("/")


def is_page_name(name: object) -> bool:
    is_path = isinstance(name, str | os.PathLike)
    return is_path and str(name).lower().endswith((".html", ".htm"))


def parse_size(option: str, value: str | int | None) -> int | None:
    """Bytes from a size such as `500MB`, `1.5 GiB` or a plain number."""
    if value is None:
        return None
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([a-z]*)", str(value).strip().lower())
    if not match or match[2] not in _BYTES_PER_UNIT:
        raise _wrong(option, "a size such as 500MB or 2GB", value)
    return int(float(match[1]) * _BYTES_PER_UNIT[match[2]])


def format_size(size: float) -> str:
    for unit in ("bytes", "kB", "MB", "GB", "TB"):
        if size < 999.5:
            return f"{size:.3g} {unit}"
        size /= 1000
    return f"{size:.3g} PB"
