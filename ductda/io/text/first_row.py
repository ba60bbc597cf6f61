"""Refuses a text file if the whole of it bears out a doubt about its first row."""

from collections.abc import Sequence
from pathlib import Path

from ductda.errors import InputError
from ductda.io.files import format_of
from ductda.io.source import Column, Pick, Source
from ductda.io.text.doubts import Meaning

_TABLE_FORMATS = ("csv", "tsv", "xlsx", "xlsm", "xls", "ods")


def check_first_row(
    source: Source, rows_are: Meaning, pair: Sequence[Column] = (), *, shared_ids: bool = True
) -> None:
    """`pair` are the ends of edges. Items and their resources are edges with no `shared_ids`."""
    for doubt in (doubt for doubt in source.doubts if doubt.rows_are == rows_are):
        if doubt.if_ids_recur is not None:
            ids = [c.name if source.named else source.cell(0, c) or "" for c in pair]
            if _recur(source, pair, ids, shared_ids) != doubt.if_ids_recur:
                continue
        place = f"the first row of {source.name}" if doubt.if_ids_recur else source.place(0)
        raise InputError(f"{place} is ambiguous: {doubt.reason}")


def check_first_vertex(
    listing: Source, identity: Column, edges: Source, ends: Sequence[Column]
) -> None:
    """Refuses a table of vertices whose first id has no edge, and so may be its column's name."""
    is_list = len(listing.columns) == 1 and format_of(Path(listing.name)) not in _TABLE_FORMATS
    doubts = () if is_list else listing.doubts
    first = any(doubt.if_ids_recur is False for doubt in doubts) and listing.cell(0, identity)
    if first and not _recur(edges, ends, [first, first], shared_ids=True):
        raise InputError(
            f"{listing.place(0)} is ambiguous: {first!r} is in no edge, and so could be a header; "
            "if it is, name the column with --id, and if not, add a header that calls it id"
        )


def _recur(source: Source, pair: Sequence[Column], ids: Sequence[str], shared_ids: bool) -> bool:
    ends = {"src": Pick(pair[0], "shown"), "dst": Pick(pair[1], "shown")}
    return bool(source.ask("edge_list/3_touching", ends, ids=ids, shared_ids=shared_ids))
