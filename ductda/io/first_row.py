"""Above ids that are words, a header looks like one more row. Only the rest can tell them apart."""

import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from ductda.errors import InputError
from ductda.io.files import Files, format_of
from ductda.io.layout import COMMENT
from ductda.io.source import Column, Pick, Source

_SAMPLE_LINES = 200
_TABLE_FORMATS = ("csv", "tsv", "xlsx", "xlsm", "xls", "ods")
_PANDAS_NAMES = ["0", "1"]


def check_first_row(source: Source, pair: Sequence[Column], edges_of: Files | None = None) -> None:
    """Refuses a text file whose first row was taken for data, but may be a header.

    Give `edges_of` if the pair are the ends of edges, and so share their ids.
    """
    if source.named or not _only_words_can_tell(source, pair):
        return
    first = [source.cell(0, column) or "" for column in pair]
    if first != _PANDAS_NAMES and any(column.kind != "text" for column in pair):
        return
    # SNAP's files have their names in a comment, so only whole words are in doubt there.
    are_words = all(re.fullmatch(r"\D{3,}\d?", cell) for cell in first)
    if edges_of and not are_words and _is_spaced(edges_of):
        return
    if not all(first) or _comes_again(source, pair, first, shared_ids=edges_of is not None):
        return
    if not any(_starts_with_code(source, column) for column in pair):
        raise InputError(
            f"{source.place(0)} is ambiguous: {first[0]!r} and {first[1]!r} are in no other row, "
            "and so could be a header; set --header yes or --header no"
        )


def check_header(source: Source, ends: Sequence[Column]) -> None:
    """Refuses a text file whose first row was taken for a header, but may be an edge."""
    names = [column.name for column in ends]
    if (
        source.named
        and _only_words_can_tell(source, ends)
        and _comes_again(source, ends, names, shared_ids=True)
    ):
        raise InputError(
            f"the first row of {source.name} is ambiguous: {names[0]!r} and {names[1]!r} look like "
            "a header, but one is also an id below; set --header yes or --header no"
        )


def check_first_vertex(
    listing: Source, identity: Column, edges: Source, ends: Sequence[Column]
) -> None:
    """Refuses a table of vertices whose first id has no edge, and so may be its column's name."""
    is_plain_list = (
        len(listing.columns) == 1 and format_of(Path(listing.name)) not in _TABLE_FORMATS
    )
    if listing.named or is_plain_list or not _only_words_can_tell(listing, ()):
        return
    first = listing.cell(0, identity) or ""
    is_an_end = _comes_again(edges, ends, [first, first], shared_ids=True)
    if first and not is_an_end and not _starts_with_code(listing, identity):
        raise InputError(
            f"{listing.place(0)} is ambiguous: {first!r} is in no edge, and so could be a header; "
            "if it is, name the column with --id, and if not, add a header that calls it id"
        )


def _starts_with_code(source: Source, column: Column) -> bool:
    """Whether the first two cells are codes of one pattern, such as `P0017` and `P0342`."""
    rows = source.select({"shown": Pick(column, "shown")})
    top = source.rows(source.engine.sql("input/span", rows=rows, first=0, size=2))
    cells = [row["shown"] or "" for row in top]
    patterns = {re.sub(r"[0-9a-f]*[0-9][0-9a-f]*", "0", cell) for cell in cells}
    has_digits = all(sum(map(str.isdigit, cell)) > 1 for cell in cells)
    return len(cells) == 2 and len(patterns) == 1 and has_digits


def _is_spaced(files: Files) -> bool:
    """Whether the text is in SNAP's style, with only spaces or tabs between the ids."""
    path = files.paths[0]
    if format_of(path) in _TABLE_FORMATS or not path.is_file():  # A pipe cannot be read twice.
        return False
    with files.text(path) as text:
        rows = (line for line in text if not re.match(COMMENT, line))
        return not any(re.search("[,;|]", row) for row in islice(rows, _SAMPLE_LINES))


def _only_words_can_tell(source: Source, pair: Sequence[Column]) -> bool:
    """A further column of numbers shows by itself whether there is a name on top."""
    return all(c.text and (c in pair or c.kind == "text") for c in source.columns)


def _comes_again(
    source: Source, pair: Sequence[Column], cells: Sequence[str], shared_ids: bool
) -> bool:
    rows = source.select({"src": Pick(pair[0], "shown"), "dst": Pick(pair[1], "shown")})
    values = {"edges": rows, "ids": cells, "shared_ids": shared_ids}
    return bool(source.rows(source.engine.sql("edge_list/3_touching", **values)))
