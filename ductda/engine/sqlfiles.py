"""The files under sql/: their headers, and filling in their placeholders."""

import hashlib
import math
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import duckdb
import jinja2

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the folder inside the package; a checkout has it beside the package.
SQL_FOLDER = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"


@dataclass(frozen=True)
class SqlFile:
    path: str
    source: str
    version: int
    sha256: str


@cache
def load(name: str) -> SqlFile:
    """The file `sql/<name>.sql`."""
    source = (SQL_FOLDER / f"{name}.sql").read_text(encoding="utf-8")
    version = re.findall(r"^-- Version: (\d+)$", source, re.MULTILINE)[0]
    return SqlFile(f"{name}.sql", source, int(version), hashlib.sha256(source.encode()).hexdigest())


def names_in(folder: str) -> list[str]:
    return [f"{folder}/{path.stem}" for path in sorted((SQL_FOLDER / folder).glob("*.sql"))]


def render(name: str, dialect: str, /, **values: Any) -> str:
    source = load(name).source
    # Compiling a template takes milliseconds, which a short run notices.
    return (_template(name, dialect).render(values) if "{" in source else source).strip()


def run(connection: duckdb.DuckDBPyConnection, name: str, /, **values: Any) -> list[Any]:
    """The rows of a file that is about the database itself. Phases go through an `Engine`."""
    return connection.execute(render(name, "duckdb", **values)).fetchall()


@cache
def files_behind(name: str, dialect: str) -> frozenset[SqlFile]:
    """The file itself, and the files that define the expressions it calls."""
    called = set(re.findall(r"(\w+)\(", load(name).source))
    definers = {file for macro, file in _expression_files(dialect).items() if macro in called}
    return frozenset({load(name)}).union(
        *(files_behind(definer, dialect) for definer in definers - {name})
    )


def identifier(name: str) -> str:
    """A name as a DuckDB identifier."""
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    """Text as a DuckDB string."""
    return "'" + text.replace("'", "''") + "'"


def _spark_identifier(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def _spark_literal(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


_QUOTING = {
    "duckdb": {"identifier": identifier, "literal": literal},
    "spark": {"identifier": _spark_identifier, "literal": _spark_literal},
}


def _exact_doubles(value: Any) -> Any:
    """Both engines read 0.1 as a DECIMAL; with an exponent it is the DOUBLE that Python holds."""
    if not isinstance(value, float):
        return value
    digits = repr(float(value))
    if not math.isfinite(value):
        return f"CAST('{digits}' AS DOUBLE)"
    digits = digits if "e" in digits else f"{digits}e0"
    return f"({digits})" if digits.startswith("-") else digits


@cache
def _expression_files(dialect: str) -> dict[str, str]:
    """The named expressions that any file may call, each with the file that defines it."""
    return {
        macro: name
        for name in [f"dialects/{dialect}", *names_in("expressions")]
        for macro in re.findall(r"{%-? macro (\w+)", load(name).source)
    }


@cache
def _environment(dialect: str) -> jinja2.Environment:
    environment = jinja2.Environment(
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_exact_doubles,
    )
    environment.globals.update(_QUOTING[dialect])
    for macro, name in _expression_files(dialect).items():
        environment.globals[macro] = _lazy_expression(macro, name, dialect)
    return environment


def _lazy_expression(macro: str, name: str, dialect: str) -> Any:
    return lambda *args, **named: getattr(_template(name, dialect).module, macro)(
        *args, **named
    ).strip()


@cache
def _template(name: str, dialect: str) -> jinja2.Template:
    template = _environment(dialect).from_string(load(name).source)
    template.globals = dict(template.globals)  # Each rendering copies them, slowly from a ChainMap.
    return template
