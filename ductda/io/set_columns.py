"""Which columns hold the sets that jaccard compares, and in what form; see docs/metrics.md.

The first rows suggest the form, and `sets.py` holds every row to it.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import pyarrow as pa

from ductda.io.formats.tables import is_a
from ductda.io.matrices.shapes import is_sparse
from ductda.io.source import Column, Pick, Source, is_list

Form = Literal["flag", "bits", "list", "written list"]
"""One yes or no; a text of 0s and 1s; a list; a list as text, such as ['a', 'b']."""

SAMPLED_ROWS = 100
# With more columns of numbers than this, none of them is taken for a bit string.
_MOST_EXAMINED = 32
_COLLECTIONS = (str, set, list, tuple, np.ndarray)
WRITTEN: dict[Form, str] = {
    "flag": r"(?i)true|false",
    "bits": r"[01]{2,}",
    "written list": r"(?s)\[.*\]",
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
    if is_a(data, "pandas", "DataFrame") and len(data):
        held = [name for name, cell in data.iloc[0].items() if _needs_converting(cell)]
        data = data.copy(deep=False)
        for name in held:
            data[name] = data[name].map(_converted)
    is_row = isinstance(data, np.ndarray) and data.ndim == 1 and data.dtype.kind in "OU"
    if not (is_row or isinstance(data, list | tuple) or is_a(data, "pandas", "Series")):
        return data
    first = next(iter(data), None)
    if is_a(data, "pandas", "Series"):
        return data.map(_converted) if _needs_converting(first) else data
    holds_sets = isinstance(first, _COLLECTIONS) or _needs_converting(first)
    return {"set": list(map(_converted, data))} if holds_sets else data


def _needs_converting(cell: Any) -> bool:
    """Arrow reads neither a frozenset nor one of RDKit's bit vectors."""
    return isinstance(cell, frozenset) or hasattr(cell, "ToBitString")


def _converted(cell: Any) -> Any:
    if not _needs_converting(cell):
        return cell
    return list(cell) if isinstance(cell, frozenset) else cell.ToBitString()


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
    return forms


def count_flags(cells: Sequence[Any]) -> int | None:
    """The usual length of some bit strings or lists of flags; None if they are lists of items."""
    cells = [cell for cell in cells if cell]
    if cells and not isinstance(cells[0], str) and not isinstance(cells[0][0], bool):
        binary = [cell for cell in cells if all(item in (0, 1) for item in cell)]
        if 2 * len(binary) <= len(cells) or all(len({*cell}) == len(cell) for cell in binary):
            return None
    return Counter(map(len, cells)).most_common(1)[0][0] if cells else None
