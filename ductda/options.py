"""Options that commands share, declared once for Python and the command line."""

import numbers
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, fields
from inspect import Parameter
from typing import Annotated, Any, TypeGuard

from ductda.errors import InputError

PathLike = str | os.PathLike[str]

_BYTES_PER_UNIT = {"": 1, "b": 1} | {
    prefix + ending: base**power
    for power, prefix in enumerate("kmgt", start=1)
    for ending, base in (("", 1000), ("b", 1000), ("ib", 1024))
}


@dataclass(frozen=True)
class Help:
    """Offers a parameter on the command line; a parameter without it is for Python alone."""

    text: str
    metavar: str | None = None
    parse: Callable[[str], Any] = str
    short: str | None = None
    positional: bool = False


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """Where a command runs and where its result goes."""

    db: Annotated[Any, Help("Keep the results in this DuckDB database.", "FILE")] = None
    name: Annotated[str, Help("The schema that holds the results in the database.", "NAME")] = (
        "ductda"
    )
    replace: Annotated[bool, Help("Drop the results of another input that --name holds.")] = False
    output: Annotated[
        PathLike | None,
        Help(
            "Write the rows to a .parquet, .csv, .json or .jsonl file; - pipes CSV.",
            "FILE",
            short="-o",
        ),
    ] = None
    fetch: str | None = None
    memory: Annotated[str | int | None, Help("The most memory to use, such as 1GB.", "SIZE")] = None
    threads: Annotated[int | None, Help("The most cores to use.", "N", int)] = None
    temp_dir: Annotated[PathLike | None, Help("The folder for temporary files.", "DIR")] = None
    temp_limit: Annotated[
        str | int | None, Help("The most disk that temporary files may take.", "SIZE")
    ] = None
    engine: Annotated[str | None, Help("duckdb (the default) or spark.", "ENGINE")] = None
    master: Annotated[str | None, Help("The Spark master to run on.", "URL")] = None
    show_sql: Annotated[bool, Help("Print each query on standard error.")] = False
    quiet: Annotated[bool, Help("Print no progress and no summary.")] = False

    def __post_init__(self) -> None:
        check_choice("fetch", self.fetch, (None, "table", "batches", "none"))
        check_choice("engine", self.engine, (None, "duckdb", "spark"))
        if self.threads is not None:
            check_count("threads", self.threads, least=1)
        if self.output is not None and self.fetch in ("table", "batches"):
            raise InputError("the rows go either to output or to fetch; leave one of them out")
        if self.master is not None and self.engine != "spark":
            raise InputError("master is a Spark option; add --engine spark")
        if self.engine != "spark" and (is_url(self.temp_dir) or is_url(self.output)):
            raise InputError("only Spark writes to a URL; give a path, or add --engine spark")
        if self.engine != "spark" and is_folder_name(self.output):
            raise InputError("only Spark writes a folder of parts; name a file, with no / after it")


def is_url(name: object) -> TypeGuard[str]:
    return isinstance(name, str) and bool(re.match(r"[a-zA-Z][\w+.-]+://", name))


def is_folder_name(name: object) -> bool:
    return isinstance(name, str) and name.endswith("/")


def help_of(parameter: Parameter) -> Help | None:
    notes = getattr(parameter.annotation, "__metadata__", ())
    return next((note for note in notes if isinstance(note, Help)), None)


def flag(name: str) -> str:
    """A parameter as the command line spells it."""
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


def check_choice(option: str, value: object, choices: tuple[str | None, ...]) -> None:
    if value not in choices:
        named = ", ".join(choice for choice in choices if choice)
        raise InputError(f"{option} must be one of {named}; got {value!r}")


def check_count(option: str, value: object, *, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < least:
        raise InputError(f"{option} must be a whole number, {least} or more; got {value!r}")
    return int(value)


def check_distance(option: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not float(value) >= 0:
        raise InputError(f"{option} must be a distance, 0 or more; got {value!r}")
    return float(value)


def parse_size(option: str, value: str | int | None) -> int | None:
    """Bytes from a size such as `500MB`, `1.5 GiB` or a plain number."""
    if value is None:
        return None
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([a-z]*)", str(value).strip().lower())
    if not match or match[2] not in _BYTES_PER_UNIT:
        raise InputError(f"{option} must be a size such as 500MB or 2GB; got {value!r}")
    return int(float(match[1]) * _BYTES_PER_UNIT[match[2]])


def format_size(size: float) -> str:
    for unit in ("bytes", "kB", "MB", "GB", "TB"):
        if size < 999.5:
            return f"{size:.3g} {unit}"
        size /= 1000
    return f"{size:.3g} PB"
