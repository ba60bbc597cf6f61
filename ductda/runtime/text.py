"""Values and tables as a person reads them."""

import math
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

DIGITS = 6
_MOST_LISTED = 12
_MOST_OF_A_CYCLE = 3


def printable(text: str) -> str:
    """Users' text may not move the cursor or start a new line."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def as_text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}" if abs(value) < 10**15 else f"{value:.2e}"
    if isinstance(value, float):
        return f"{value:,.0f}" if 10**DIGITS <= abs(value) < 1e15 else f"{value:.{DIGITS}g}"
    if isinstance(value, dict):
        return ", ".join(f"{key} {as_text(item)}" for key, item in value.items())
    if isinstance(value, list | tuple):
        more = f", ... ({len(value):,} in all)" if len(value) > _MOST_LISTED else ""
        return ", ".join(map(as_text, value[:_MOST_LISTED])) + more
    return str(value)


def table_lines(
    rows: pa.Table, numbers_from: float = math.inf, exact: bool = False
) -> Iterator[str]:
    """Columns from the position `numbers_from` on align right, even if they hold text."""
    columns: list[list[str]] = []
    for field, column in zip(rows.schema, rows.columns, strict=True):
        cells = [field.name, *(_cell(field, cell, exact) for cell in column.to_pylist())]
        cells = list(map(printable, cells))
        numeric = pa.types.is_integer(field.type) or pa.types.is_floating(field.type)
        align = str.rjust if numeric or len(columns) >= numbers_from else str.ljust
        width = max(map(len, cells))
        columns.append([align(cell, width) for cell in cells])
    for line in zip(*columns, strict=True):
        yield "  ".join(line).rstrip()


def _cell(field: pa.Field, value: Any, exact: bool) -> str:
    if field.name == "cycle" and isinstance(value, list) and len(value) > _MOST_OF_A_CYCLE:
        return f"{str(value[:_MOST_OF_A_CYCLE])[:-1]}, ... {len(value):,} in all]"
    if isinstance(value, float) and not exact:
        return as_text(value)
    return "NULL" if value is None else str(value)
