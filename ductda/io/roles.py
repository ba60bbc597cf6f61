"""Which of a source's columns are the id, the group and the coordinates.

docs/columns.md states the rule, and sql/macros/1_ductda_points.sql applies it in a plain shell.
"""

import re
import shlex
from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from itertools import pairwise

import ductda.io.column_names as names
from ductda.errors import InputError
from ductda.io.options import InputOptions
from ductda.io.set_columns import set_forms
from ductda.io.source import Column, Pick, Source, listed

LATITUDE, LONGITUDE = re.compile(names.LATITUDE), re.compile(names.LONGITUDE)
_ROW_NUMBERS = "none"
# A wide table's values are examined in so many columns, half from each end.
_MOST_EXAMINED = 32


class _Rank(IntEnum):
    """The kinds of key. With no column called id, the earliest kind gives the id."""

    NAMED_INDEX = auto()
    NAMED_LIKE_ID = auto()
    ROW_LABELS = auto()
    COUNTER = auto()


@dataclass(frozen=True)
class Roles:
    id: Column | None
    group: Column | None
    coordinates: list[Column]


class DegreesError(InputError):
    """The coordinates look like latitude and longitude, and no metric was given."""

    def in_plane(self, needing: str) -> InputError:
        """The same finding, with advice for a caller that cannot measure along the globe."""
        return InputError(
            f"{str(self).partition('; give --metric haversine')[0]}, and {needing} needs Euclidean "
            "space; project them, or give --metric euclidean to measure them as plain numbers"
        )


def assign_roles(source: Source, options: InputOptions, by: str | int | None = None) -> Roles:
    group = None if by is None else source.find(by, "by")
    chosen = [] if options.columns is None else source.find_all(options.columns, "columns")
    identity = _given_id(source, options.id)
    taken = {identity, group, *source.reserved}
    if not chosen:
        given = (source.find(name, "columns") for name in source.coordinates)
        chosen = [column for column in given if column not in taken]
    if options.metric == "haversine":
        chosen = _latitude_first(source, chosen, taken)
    taken.update(chosen)
    taken.update(_cloud_names(source))
    free = [column for column in source.columns if column not in taken]
    needs_id = identity is None and options.id is None
    unsure = _unsure_columns(source, free) if needs_id or not chosen else {}
    ranks = {column: rank for column in free if (rank := _key_rank(column, unsure))}
    if options.metric == "jaccard":
        chosen = _set_columns(source, chosen, [c for c in free if c not in ranks], unsure)
    chosen = chosen or _default_coordinates(source, free, ranks, unsure)
    for column in chosen:
        if column.kind == "other" and options.metric != "jaccard":
            raise InputError(
                f"{source.name}, column {column.name!r} holds no numbers; choose other --columns"
            )
    if options.metric is None:
        _refuse_degrees(source, chosen, options)
    if needs_id:
        unmeasured = [column for column in unsure if column not in chosen]
        keys = ranks or {c: _Rank.COUNTER for c in unmeasured if _never_repeats(source, c)}
        identity = _best_key(source, keys) or _leading_key(source, {*taken, *chosen})
    return Roles(identity and as_key(source, identity), group, chosen)


def find_id(source: Source, wanted: str | int | None) -> Column | None:
    """The column named, else one called id, else the row labels."""
    labels = (column for column in source.columns if column.is_index and _key_rank(column, {}))
    return _given_id(source, wanted) or next(labels, None)


def as_key(source: Source, column: Column) -> Column:
    """NumPy and pandas write the id 7 as 7.0, which is an integer here as in an edge list."""
    if column.kind != "number" or column.text is None or id_spelling(source, column)["others"]:
        return column
    return replace(column, text=None)


def id_spelling(source: Source, column: Column) -> dict[str, int | None]:
    cells = {"written": Pick(column, "shown"), "number": Pick(column, "number")}
    return source.ask("edge_list/1_id_spelling", cells)[0]


def on_globe_if_degrees(source: Source, options: InputOptions) -> InputOptions:
    """The options with haversine, if no metric is given and the points are plainly places."""
    if options.metric or options.standardize or options.periods:
        return options
    among = source.columns
    if options.columns is not None:
        among = source.find_all(options.columns, "columns")
    latitudes, longitudes = _degrees(among)
    if not len(latitudes) == len(longitudes) == 1 or (options.columns and len(among) > 2):
        return options
    columns = None if options.columns is None else [latitudes[0].name, longitudes[0].name]
    return replace(options, metric="haversine", columns=columns)


def _given_id(source: Source, wanted: str | int | None) -> Column | None:
    if wanted is not None and wanted != _ROW_NUMBERS:
        return source.find(wanted, "id")
    return next((c for c in source.columns if c.name.lower() == (wanted or "id")), None)


def _cloud_names(source: Source) -> list[Column]:
    """The window in a result of `delays`, and its series' group."""
    for at, column in enumerate(source.columns):
        if column.name.lower() == "window":
            in_a_row = ",".join(each.name for each in source.columns[at : at + 3])
            return source.columns[: at + 1] if re.search(names.DELAYED, in_a_row) else []
    return []


def _key_rank(column: Column, unsure: dict[Column, bool]) -> _Rank | None:
    """None if the column is no key."""
    if column.kind == "list":
        return None
    if column.is_named_index and not re.search(names.INDEX, column.name):
        return _Rank.NAMED_INDEX
    if column.is_index:
        return None if re.search(names.UNNAMED_INDEX, column.name) else _Rank.ROW_LABELS
    if re.search(names.KEY, column.name):
        return _Rank.NAMED_LIKE_ID
    counts_rows = unsure.get(column) and re.search(names.COUNTER, column.name)
    return _Rank.COUNTER if counts_rows or re.search(names.INDEX, column.name) else None


def _best_key(source: Source, ranks: dict[Column, _Rank]) -> Column | None:
    least = min(ranks.values(), default=None)
    best = [column for column, rank in ranks.items() if rank == least]
    if least == _Rank.ROW_LABELS:  # A table saved twice has its newest labels first.
        del best[1:]
    remedy = f"choose with --id, or give --id {_ROW_NUMBERS} for row numbers"
    if len(best) > 1:
        raise InputError(
            f"{source.name}: any of {listed(c.name for c in best)} may be the id; {remedy}"
        )
    for key in (column for column in best if column.kind == "number" and column.text):
        if (row := id_spelling(source, key)["fraction"]) is not None:
            raise InputError(
                f"{source.place(row)}, column {key.name!r} would be the id but holds a fraction; "
                f"list it in --columns if it is a coordinate, {remedy}"
            )
    return best[0] if best else None


def _leading_key(source: Source, taken: Collection[Column | None]) -> Column | None:
    """A first column of distinct integers, since row numbers would join to the wrong rows by it."""
    if source.coordinates:  # The format fixes its columns, such as an atom's number in XYZ.
        return None
    first = source.columns[0]
    # An array with no names, unlike a text file with no header, holds only measurements.
    is_axis = re.search(names.AXIS, first.name) if source.named else first.text is None
    may_be_key = first.kind == "integer" and not (first in taken or first.is_index or is_axis)
    return first if may_be_key and _never_repeats(source, first) else None


def _default_coordinates(
    source: Source, free: list[Column], keys: Collection[Column], unsure: dict[Column, bool]
) -> list[Column]:
    free = [column for column in free if column not in keys and not column.is_index]
    numeric = [column for column in free if column.is_numeric or column.kind == "list"]
    if not numeric:
        raise InputError(
            f"{source.name} has no numeric column to take as coordinates among "
            f"{source.shown_names}; name them with --columns"
            + (", or set --delimiter" if len(source.columns) == 1 and free and free[0].text else "")
        )
    if len(numeric) == 1:
        return numeric
    for column in numeric:
        if column in unsure:
            sign = "only counts the rows" if unsure[column] else "never repeats, like an id"
            raise InputError(
                f"{source.name}, column {column.name!r} {sign}; name it with --id, "
                "or list the coordinates with --columns"
            )
    if any(column.kind == "list" for column in numeric):
        raise InputError(
            f"{source.name} has lists of numbers beside other numbers; say with --columns which "
            f"of {listed(column.name for column in numeric)} are the coordinates"
        )
    return numeric


def _set_columns(
    source: Source, chosen: list[Column], free: list[Column], unsure: Collection[Column]
) -> list[Column]:
    """Columns of flags, or one column that holds whole sets."""
    forms = set_forms(source, chosen or [c for c in free if not c.is_index and c not in unsure])
    if not forms or any(column not in forms for column in chosen):
        names = listed(column.name for column in chosen or source.columns if column not in forms)
        raise InputError(
            f"{source.name} has no sets in {names}; jaccard needs columns of 0 and 1, or one "
            "column of lists or of bit strings. Split a text such as a;b into a list first"
        )
    if len(forms) > 1 and (whole := [c.name for c, form in forms.items() if form != "flag"]):
        raise InputError(
            f"{source.name} has sets in {listed(whole)}, and could have them in any of "
            f"{listed(column.name for column in forms)}; choose one with --columns"
        )
    return [column for column in chosen or free if column in forms]


def _unsure_columns(source: Source, free: list[Column]) -> dict[Column, bool]:
    """The integers that behave like a key but are not named like one; True if they count rows."""
    if not source.named:
        return {}
    # R calls its row numbers X, and a real x beside them is read as x_2.
    twins = {c.name.lower().rpartition("_")[0] for c in free if c.name[-1].isdigit()}
    axes = {column for column in source.columns if re.search(names.AXIS, column.name)}
    axes = {column for column in axes if len(axes) > 1 and column.name.lower() not in twins}
    integers = [
        column
        for column in free
        if column.kind == "integer"
        and column not in axes
        and not column.is_index
        and not _key_rank(column, {})
    ]
    del integers[_MOST_EXAMINED // 2 : -_MOST_EXAMINED // 2]
    if not integers:
        return {}
    picks = {f"c{at}": Pick(column, "value") for at, column in enumerate(integers)}
    rows = source.span(picks, names.SAMPLED_ROWS)
    unsure = {}
    for alias, (column, _, _) in picks.items():
        values = [row[alias] for row in rows]
        perhaps_key = re.search(names.PERHAPS_KEY, column.name)
        fewest = names.FEWEST_ROWS
        if perhaps_key or column == source.columns[0] or column.name.lower() in twins:
            fewest = 1 if re.search(names.COUNTER, column.name) else names.FEWEST_ROWS_IF_LIKELY
        if len(values) >= fewest and _counts_rows(values, source.files):
            unsure[column] = True
        elif perhaps_key and len(set(values)) == len(values) >= names.FEWEST_ROWS:
            unsure[column] = False
    return unsure


def _never_repeats(source: Source, column: Column) -> bool:
    return not source.ask("input/repeated_id", {"id": Pick(column, "key")}, keys=["id"])


def _counts_rows(values: list[int | None], files: int) -> bool:
    """From 0 or 1. The count may start again in each file."""
    restarts = [
        after for before, after in pairwise(values) if before is None or after != before + 1
    ]
    return values[0] in (0, 1) and len(restarts) < files and set(restarts) <= {values[0]}


def _degrees(among: list[Column]) -> tuple[list[Column], list[Column]]:
    """The latitudes and the longitudes. A name such as `lat_lon` is neither."""
    latitudes, longitudes = (
        [c for c in among if c.is_numeric and one.search(c.name) and not other.search(c.name)]
        for one, other in ((LATITUDE, LONGITUDE), (LONGITUDE, LATITUDE))
    )
    return latitudes, longitudes


def _refuse_degrees(source: Source, chosen: list[Column], options: InputOptions) -> None:
    latitudes, longitudes = _degrees(chosen)
    if not (latitudes and longitudes):
        return
    pair = [latitudes[0], longitudes[0]]
    on_globe = "--metric haversine"
    if len(latitudes + longitudes) > 2 or (options.columns is not None and chosen != pair):
        on_globe += f" --columns {shlex.quote(','.join(column.name for column in pair))}"
    if options.standardize or options.periods:
        on_globe += f" in place of {'--period' if options.periods else '--standardize'}"
    raise DegreesError(
        f"{source.name}: {pair[0].name!r} and {pair[1].name!r} look like degrees; give {on_globe} "
        "for kilometres along the globe, or --metric euclidean to measure them as plain numbers"
    )


def _latitude_first(
    source: Source, chosen: list[Column], taken: Collection[Column | None]
) -> list[Column]:
    """Swapped degrees give plausible distances, so the names must not contradict the order."""
    among = chosen or [c for c in source.columns if c not in taken and c.is_numeric]
    latitudes, longitudes = _degrees(among)
    found = latitudes + longitudes
    if not len(latitudes) == len(longitudes) == 1:
        axes = [c.name.lower() for c in among if not (c.is_index or _key_rank(c, {}))]
        if not chosen and axes == ["x", "y"]:
            raise InputError(
                f"{source.name} does not say which of 'x' and 'y' is the latitude; give it first, "
                "as --columns y,x if x is the longitude"
            )
        return chosen
    if chosen == found[::-1]:
        raise InputError(
            "haversine takes the latitude first; "
            f"give --columns {found[0].name},{found[1].name} for {source.name}"
        )
    return chosen or found
