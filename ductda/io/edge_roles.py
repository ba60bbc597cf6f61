"""Which of a source's columns are an edge's ends, its value and its group."""

import re
from dataclasses import dataclass
from itertools import product

from ductda.errors import InputError
from ductda.io.options import InputOptions
from ductda.io.roles import LATITUDE, LONGITUDE
from ductda.io.source import Column, Source

# What the names of an edge's two ends differ in.
_END_NAMES = [
    *product(
        ("src", "source", "origin", "from"), ("dst", "dest", "destination", "tgt", "target", "to")
    ),
    ("u", "v"),
    ("i", "j"),
    ("row", "col"),
    ("1", "2"),
    ("a", "b"),
]
# What names such as FromNodeId, src_id and vertex1 add to those.
_FILLER = re.compile(r"[\W_]|node|vertex|id")
_WORD = r"[A-Z]?[a-z]+|[A-Z]+|[0-9]+"
_LENGTH_NAME = re.compile(r"(?i)distance|dist|length|filtration")
_STRENGTH_NAME = re.compile(r"(?i)strength|similarity|affinity|correlation|score|rating|count")
_ROW_NAME = re.compile(r"(?i)(edge|row)?[ _]?id|index|idx")


@dataclass(frozen=True)
class EdgeRoles:
    src: Column
    dst: Column
    value: Column | None
    group: Column | None
    by_position: bool
    """Whether only their place made these columns the ends."""
    has_lengths: bool
    """Whether some column may hold lengths."""


def assign_edge_roles(
    source: Source,
    options: InputOptions,
    by: str | int | None,
    lengths: bool,
    strength: str | int | None,
) -> EdgeRoles:
    group = None if by is None else source.find(by, "by")
    value = None if strength is None else source.find(strength, "weight")
    chosen = [] if options.columns is None else source.find_all(options.columns, "columns")
    if chosen and len(chosen) not in (2, 3):
        raise InputError(
            "for edges, --columns names the two ends and perhaps the length; "
            f"got {options.columns!r}"
        )
    taken = {group, value, *(field.outermost for field in source.fields)}
    free = [c for c in source.columns if c not in taken and not c.is_index]
    named = chosen[:2] or _named_ends(free)
    src, dst = named or _leading_ends(source, free)
    if not named and options.kind is None and all(map(_is_coordinate, (src, dst))):
        # Points on a whole-number grid would pass for edges.
        raise InputError(
            f"{source.name}: the columns {src.name!r} and {dst.name!r} sound like coordinates; "
            "give --eps to join close points, or --kind edges if each row is an edge"
        )
    possible = _possible_lengths(source, [column for column in free if column not in (src, dst)])
    if lengths:
        value = chosen[2] if len(chosen) == 3 else _only_length(source, possible)
    for column in filter(None, (src, dst, value)):
        if column.kind == "list" or (column is value and column.kind == "other"):
            raise InputError(
                f"{source.name}, column {column.name!r} holds no single "
                f"{'numbers' if column is value else 'ids'}; choose other --columns"
            )
    has_lengths = any(not _STRENGTH_NAME.search(column.name) for column in possible)
    if chosen:  # Of the columns that the user left out, only a length by name is a doubt.
        has_lengths = len(chosen) == 3 or any(_LENGTH_NAME.fullmatch(c.name) for c in possible)
    return EdgeRoles(src, dst, value, group, not named, has_lengths)


def has_end_names(source: Source) -> bool:
    """Whether words name the ends. Letters and numbers may as well label a matrix, or axes."""
    return any(len(_bare(end.name)) > 1 for end in _named_ends(source.columns))


def has_edge_names(source: Source) -> bool:
    """Whether the columns are called as only an edge list's are."""
    names = [column.name.lower() for column in source.columns]
    has_values = "weight" in names or any(map(_LENGTH_NAME.fullmatch, names))
    return has_end_names(source) and (len(names) == 2 or has_values)


def _is_coordinate(column: Column) -> bool:
    name = column.name.lower()
    return name in ("x", "y") or bool(LATITUDE.search(name) or LONGITUDE.search(name))


def _bare(name: str) -> str:
    return _FILLER.sub("", name.lower())


def end_names(names: list[str]) -> list[str]:
    """The two of these names that are usual for the ends of an edge; else none."""
    # Alone, 1 and 2 or a and b only count the columns.
    telling = [name for name in names if not re.fullmatch(r"[0-9]+|[aAbB]", name)]
    by_role = {_bare(name): name for name in reversed(telling)}
    pairs = (pair for pair in _END_NAMES if set(pair) <= by_role.keys())
    return [by_role[role] for role in next(pairs, ())]


def _named_ends(columns: list[Column]) -> list[Column]:
    by_name = {column.name: column for column in columns}
    return [by_name[name] for name in end_names(list(by_name))]


def _leading_ends(source: Source, free: list[Column]) -> list[Column]:
    ends = [column for column in free if not _LENGTH_NAME.fullmatch(column.name)]
    if len(ends) > 2 and _labels_edges(*(column.name for column in ends[:3])):
        ends = ends[1:]
    if len(ends) < 2:
        raise InputError(
            f"{source.name} needs two columns for the ends of an edge, and has "
            f"{source.shown_names}; set --columns or --delimiter"
        )
    return ends[:2]


def _labels_edges(first: str, second: str, third: str) -> bool:
    """Whether the first column names the edge, as in `id,a,b` or `line,stop_a,stop_b`."""
    if _ROW_NAME.fullmatch(first) and _bare(second) != "parent":
        return True
    label, one, other = (set(re.findall(_WORD, name)) for name in (first, second, third))
    roles = tuple("".join(words).lower() for words in (one - other, other - one))
    # col0, col1 and col2, or pandas' 0, 1 and 2, only count the columns.
    is_series = first.isdigit() or (bool(one & other & label) and first[-1].isdigit())
    return roles in [*_END_NAMES, ("start", "end")] and not is_series


def _possible_lengths(source: Source, others: list[Column]) -> list[Column]:
    """The columns that are called lengths, else those of numbers."""
    return [column for column in others if _LENGTH_NAME.fullmatch(column.name)] or [
        column
        for column in others
        if (column.is_numeric or source.size == 0) and not _ROW_NAME.fullmatch(column.name)
    ]


def _only_length(source: Source, found: list[Column]) -> Column:
    if len(found) != 1:
        raise InputError(
            f"{source.name} has {'more than one' if found else 'no'} column for the edges' "
            f"lengths among {source.shown_names}; "
            "give --columns SRC,DST,LENGTH"
        )
    if _STRENGTH_NAME.search(found[0].name):
        raise InputError(
            f"{source.name}, column {found[0].name!r} sounds like a strength, where more is "
            "closer; if it is a length, name it with --columns SRC,DST,LENGTH"
        )
    return found[0]
