"""Results in the forms that other libraries take."""

from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa

from ductda.errors import InputError
from ductda.io.bars import DESCRIBES_A_BAR
from ductda.runtime.result import PREVIEW_KEY, summary

_GREATEST_GUDHI_VERTEX = 2**31 - 1


def to_persim(barcode: pa.Table, homology: int | None = None) -> Any:
    """For each dimension from 0, an array of (birth, death) rows, with the infinite bars last.

    A result with several groups gives a dict, with such a list for each group.
    A table read back from a file has no summary; `homology` then keeps empty top dimensions.
    """
    columns = ["dim", "birth", "death"]
    table = whole_result(barcode, "barcode", columns)
    dim = table["dim"].fill_null(-1).to_numpy()  # A row of nulls names a group with no bars.
    bars = np.column_stack([table["birth"].to_numpy(), table["death"].to_numpy()])
    if homology is None:
        homology = int(dim.max(initial=0))
        with suppress(InputError):
            homology = int(summary(table).get("homology", homology))
    groups, group = [None], np.zeros(len(dim), int)
    if (name := _group_name(table, columns)) and len(dim):
        encoded = table[name].combine_chunks().dictionary_encode(null_encoding="encode")
        present, group = np.unique(encoded.indices, return_inverse=True)
        groups = encoded.dictionary.take(present).to_pylist()
    # persim looks for an infinite bar only in the last row.
    order = np.lexsort((np.isinf(bars[:, 1]), group))
    found: dict[Any, list[np.ndarray]] = {}
    for key, rows in zip(groups, np.split(order, np.bincount(group).cumsum()[:-1]), strict=True):
        found[key] = [bars[rows[dim[rows] == each]] for each in range(homology + 1)]
    return found if len(groups) > 1 else found[groups[0]]


def _group_name(table: pa.Table, of_bars: list[str]) -> str | None:
    """The column before those of the bars or, with none there, a label after them."""
    first = min(map(table.column_names.index, of_bars))
    for at, field in enumerate(table.schema):
        is_label = str(field.type).startswith(("int", "uint", "string", "large_string", "dict"))
        if at < first:
            # pandas' reset_index() numbers the bars, which makes no groups.
            if field.name not in ("index", "Unnamed: 0") or len(table[at].unique()) < len(table):
                return str(field.name)
        elif is_label and not (
            field.name in of_bars
            or DESCRIBES_A_BAR.fullmatch(field.name)
            or len(table[at].unique()) == len(table)
        ):
            return str(field.name)
    return None


def to_simplex_tree(simplices: pa.Table, *, return_ids: bool = False) -> Any:
    """A complex as a `gudhi.SimplexTree`, with its filtration values.

    GUDHI's vertices are integers from 0 to 2**31 - 1. If all ids are such, they are the vertices;
    if not, they are numbered from 0 in ascending order. `return_ids` always numbers them so, and
    returns `(tree, ids)`, where `ids[vertex]` is the id of a vertex.
    """
    table = _of_one_cloud(simplices, "rips", ["dim", "vertices", "filtration"])
    try:
        import gudhi
    except ImportError:
        raise InputError("to_simplex_tree needs GUDHI: pip install gudhi") from None
    import pyarrow.compute as pc

    ids = pc.unique(pc.list_flatten(table["vertices"])).sort()
    as_given = not return_ids and _are_gudhi_vertices(ids)
    tree = gudhi.SimplexTree()
    for dim in sorted(pc.unique(table["dim"]).to_pylist()):
        level = table.filter(pc.field("dim") == dim)
        corners = pc.list_flatten(level["vertices"])
        vertices = (corners if as_given else pc.index_in(corners, ids)).to_numpy()
        # Copies, because GUDHI does not take Arrow's read-only arrays.
        values = np.array(level["filtration"].to_numpy())
        tree.insert_batch(vertices.astype(np.int32).reshape(-1, dim + 1).T, values)
    return (tree, ids.to_pylist()) if return_ids else tree


def _are_gudhi_vertices(ids: pa.Array) -> bool:
    if not pa.types.is_integer(ids.type) or not len(ids):
        return False
    return bool(ids[0].as_py() >= 0 and ids[-1].as_py() <= _GREATEST_GUDHI_VERTEX)


def whole_result(result: Any, command: str, columns: list[str]) -> pa.Table:
    """A table or data frame with these columns, and all the rows of its command."""
    table = pa.table(result) if hasattr(result, "__arrow_c_stream__") else result
    if not isinstance(table, pa.Table) or not set(columns) <= set(table.column_names):
        raise InputError(
            f"give the result of ductda.{command}: an Arrow table with {', '.join(columns)}"
        )
    if PREVIEW_KEY in (table.schema.metadata or {}):
        raise InputError('this table is not the whole result; leave out output= and fetch="none"')
    return table


def _of_one_cloud(result: Any, command: str, columns: list[str]) -> pa.Table:
    table = whole_result(result, command, columns)
    first = table.column_names[0]
    if first not in columns and len(table[first].unique()) > 1:
        raise InputError(
            f"this result holds several groups; take one first, as in "
            f"result.filter(pyarrow.compute.field({first!r}) == ...)"
        )
    return table
