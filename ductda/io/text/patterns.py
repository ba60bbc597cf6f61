"""What a cell of text looks like. The patterns mean the same to Python and to DuckDB."""

import re
from collections.abc import Sequence

SPREADSHEET_ERROR = "#[A-Z/0]+[!?]|#N/A"
MISSING = rf"(?i)|n/?a|nan|null|none|nil|\\N|[-?.]|{SPREADSHEET_ERROR}"
"""The ways to write that a number is missing."""
NUMBER = (
    "[-+(\u2212$€£]* ?[.,]?[0-9\uff10-\uff19][0-9\uff10-\uff19.,' \u00a0\u202f\uff0e]*"
    "(?:[eE][-+]?[0-9]+|[dD][-+][0-9]+)?[-)%$€£]?|[-+]?(?i:inf|infinity)"
)
"""What a person would call a number, though it may not parse: `1,234.5`, `(3)`, `$5`."""
DOTTED = r"[0-9]+\.[0-9]{1,2}\.[0-9]+(?:\.[0-9]+)?|(?:[0-9]{1,3}\.){3}[0-9]{1,2}"
"""Dates, versions and addresses, which are no numbers."""
QUOTED = '"(?:[^"]|"")*"'
SPACED_CELL = rf"{QUOTED}|[^ \t]+"
TRAILING_COMMENT = r"(\S)[ \t]+#(\s.*)?$"
"""After cells that spaces separate. The first group is the end of the last cell."""
WORDS_PER_NUMBER = 4
"""A column with more words than this to each number is text; with fewer, the words are faults."""

_NUMBER = re.compile(f"(?!(?:{DOTTED})$)(?:{NUMBER})")
_MISSING = re.compile(MISSING)


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_word(cell: str) -> bool:
    return not is_number(cell) and not _MISSING.fullmatch(cell)


def is_numeric(column: Sequence[str]) -> bool:
    numbers = sum(map(is_number, column))
    return numbers > 0 and numbers * WORDS_PER_NUMBER >= sum(map(is_word, column))


def to_number(cell: str) -> float | None:
    """With either decimal mark."""
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return None
