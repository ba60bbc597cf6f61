"""Which columns hold the sets that jaccard compares, and in what form; see docs/metrics.md.

The first rows suggest the form, and `sets.py` holds every row to it.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
import pyarrow as pa

from ductda.io.formats.tables import is_a
from ductda.io.matrices.shapes import is_sparse
from ductda.io.source import Column, Pick, Source, is_list

Form = Literal["flag", "bits", "list", "booleans", "numbers", "written list"]
"""One yes or no; a text of 0s and 1s; a list; a list as text: of booleans, numbers or anything."""

SAMPLED_ROWS = 100
# With more columns of numbers than this, none of them is taken for a bit string.
_MOST_EXAMINED = 32
_COLLECTIONS = (str, set, list, tuple, np.ndarray)
# The first that fits counts. A whole number too long for a DOUBLE is kept as a word.
WRITTEN: dict[Form, str] = {
    "flag": r"(?i)true|false",
    "bits": r"[01]{2,}",
    "booleans": r"(?i)\[[\s,]*((np\.)?(true|false)_?[\s,]*)+\]",
    "numbers": r"[\[{]\s*((np\.\w+\()?-?\d{1,15}(\.\d*)?\)?[\s,\]}]+)+",
    "written list": r"(?s)\[.*\]|\{[^:]*\}|set\(\)",
}


def sets_as_table(data: Any) -> Any:
    """Python's ways to hold many sets, as a table with one column. Other data stays as it is."""
    if is_sparse(data):
        rows = data.tocsr()
        if np.isin(rows.data, (0, 1)).all():
            rows = rows != 0
            # As text, since the numbers 0 and 1 alone could be flags.
            items = pa.array(np.char.add("x", (rows.indices + 1).astype(str)))
            return pa.table(
                {"set": pa.LargeListArray.from_arrays(rows.indptr.astype(np.int64), items)}
            )
    if type(data) is np.ndarray and data.dtype == bool:
        return data.view(np.uint8)  # Arrow would pack the bits, and DuckDB unpack them.
    if is_a(data, "pandas", "DataFrame"):
        data = data.copy(deep=False)
        for at in np.flatnonzero(data.dtypes == np.dtype(object)):
            data.isetitem(at, _readable(data.iloc[:, at]))
        return data
    if isinstance(data, Mapping):
        return {name: _readable(cells) for name, cells in data.items()}
    cells = _readable(data)
    holds_sets = isinstance(_first(cells), _COLLECTIONS) and not is_a(data, "pandas", "Series")
    return {"set": list(cells)} if holds_sets else cells


def _first(cells: Any) -> Any:
    """The first cell that is not missing, if these are Python's objects or text."""
    is_row = isinstance(cells, np.ndarray) and cells.ndim == 1 and cells.dtype.kind in "OU"
    if not (is_row or isinstance(cells, list | tuple) or is_a(cells, "pandas", "Series")):
        return None
    return next((cell for cell in cells if cell is not None and not isinstance(cell, float)), None)


def _readable(cells: Any) -> Any:
    """Arrow reads neither a frozenset nor RDKit's vectors."""
    first = _first(cells)
    if _converted(first) is first:
        return cells
    is_series = is_a(cells, "pandas", "Series")
    return cells.map(_converted) if is_series else list(map(_converted, cells))


def _converted(cell: Any) -> Any:
    if type(cell).__name__ == "SparseBitVect":  # Its bit string could take gigabytes.
        cell = cell.GetOnBits()
    if hasattr(cell, "ToBitString"):
        return cell.ToBitString()
    # RDKit lists on-bits in a sequence of its own.
    return list(cell) if isinstance(cell, frozenset) or type(cell).__name__ == "_vecti" else cell


def set_forms(source: Source, columns: Sequence[Column]) -> dict[Column, Form]:
    """The form of each of these columns that can hold a set or a part of one."""
    forms: dict[Column, Form] = {}
    for column in columns:
        if column.kind == "list" or (column.type and is_list(column.type)):
            forms[column] = "list"
        elif column.is_numeric or column.type == pa.bool_():
            forms[column] = "flag"
    # DuckDB's type BIT reaches Arrow as binary.
    texts = [column for column in columns if column.kind == "text" or column.type == pa.binary()]
    digits = [column for column in columns if column.is_numeric and column.text]
    texts += digits if len(digits) <= _MOST_EXAMINED else []
    picks = {f"c{at}": Pick(column, "shown") for at, column in enumerate(texts)}
    rows = source.span(picks, SAMPLED_ROWS) if picks else []
    for alias, (column, _, _) in picks.items():
        cells = [row[alias] for row in rows if row[alias]]
        for form, pattern in WRITTEN.items():
            if 2 * sum(bool(re.fullmatch(pattern, cell)) for cell in cells) > len(cells):
                forms[column] = form
                break
    return forms


def count_flags(cells: Sequence[Any]) -> int | None:
    """The usual length of some bit strings or lists of flags; None if they are lists of items."""
    cells = [cell for cell in cells if cell]
    if cells and not isinstance(cells[0], str) and not isinstance(cells[0][0], bool):
        binary = [cell for cell in cells if all(item in (0, 1) for item in cell)]
        if 2 * len(binary) <= len(cells) or all(len({*cell}) == len(cell) for cell in binary):
            return None
    return Counter(map(len, cells)).most_common(1)[0][0] if cells else None
