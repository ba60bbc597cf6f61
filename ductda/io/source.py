"""The user's data as a relation with numbered rows, whatever it came from."""

import numbers
import re
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import duckdb
import pyarrow as pa

from ductda.engine.base import Engine, Query, Relation, Table
from ductda.engine.failures import blamed_on_input
from ductda.engine.sqlfiles import identifier
from ductda.errors import InputError
from ductda.io.column_names import ROW_LABELS, UNNAMED_INDEX
from ductda.io.options import split_list
from ductda.io.text.doubts import Doubt
from ductda.io.text.patterns import MISSING, is_number

_RANDOM = r"(?i)\b(rand(om|n)?|\w*uuid\w*)\s*\(|\b(using\s+|table)sample\b"
ROW = "ductda_row"
"""The column that numbers a source's rows from 0."""

Kind = Literal["integer", "number", "list", "text", "other"]

_WHERE_ADVICE = {
    r"Could not convert string .* to (DOUBLE|INT64)": (
        "among numbers a word such as NA is NULL, so test for it in --where with IS NOT NULL"
    ),
    r"Cannot compare .*(VARCHAR.*(DATE|TIMESTAMP)|(DATE|TIMESTAMP).*VARCHAR)": (
        "the column is text, so read it with strptime(COLUMN, '%d/%m/%Y') or the like"
    ),
}


@dataclass(frozen=True)
class Column:
    name: str
    """Unique in its source, even without regard to letter case."""
    kind: Kind
    """A `number` column may hold stray words. A `list` is one of numbers."""
    text: str | None = field(default=None, compare=False)
    """For a text file, the relation's column that holds the cells as they were written."""
    is_index: bool = False
    """Whether it holds the row labels of the program that saved it, and so no measurement."""
    is_named_index: bool = False
    """Whether those labels are a pandas index that the user gave a name."""
    type: pa.DataType | None = field(default=None, compare=False)
    """None in a format that has no types."""
    path: tuple[str, ...] = ()
    """For a nested field such as `user.id`, the names that lead to it from the table's column."""

    @property
    def outermost(self) -> "Column":
        """The table's column that holds this field, or else this column."""
        return Column(self.path[0], "other") if self.path else self

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("integer", "number")

    @property
    def has_text_keys(self) -> bool:
        """Whether the form `key` is text. If not, it is an integer."""
        return self.kind != "integer" and (self.kind != "number" or self.text is not None)


NUMBERS = Column("ductda_numbers", "list")
"""The column in which a wide source gives many of its columns as one list."""
Unpack = Callable[[Relation | str, Sequence[Column], Sequence[Column]], Query]
"""From a wide relation: `ROW`, the first columns by name, and the second ones as `NUMBERS`."""


class Pick(NamedTuple):
    """A column in one of these forms.

    number: a DOUBLE, and NaN for whatever is no number; `item` takes it from a list, from 1
    key:    an integer or text, exactly as given; NULL if missing or a fraction
    exact:  as `key`, but fractions, dates and so on keep their type
    value:  as `where` sees it
    shown:  text for a message
    length: the number of items in a list
    """

    column: Column
    form: Literal["number", "key", "exact", "value", "shown", "length"]
    item: int | None = None


@dataclass(frozen=True)
class Source:
    engine: Engine
    """The engine that can scan the relation. Pass what is stored from it through `adopt`."""
    relation: Relation | str
    """`ROW` and the user's columns under their own names. It may be scanned many times."""
    name: str
    """What to call the input in a message."""
    columns: list[Column]
    locate: Callable[[int], str] | None = None
    """Names the file and the line or row behind a row number."""
    named: bool = True
    """False if the columns had no names, and so are called x1, x2, ..."""
    coordinates: Sequence[str] = ()
    """The coordinates, if the format says which they are."""
    files: int = 1
    size: int | None = None
    """The number of rows, if it is known without a scan."""
    advice: Mapping[int, str] = field(default_factory=dict)
    """What else to suggest when one of these rows is at fault."""
    with_where: str = ""
    """Words to follow the advice to leave a row out, if the command then needs another option."""
    reserved: Sequence[Column] = ()
    """The columns that a command's own options name, and so no default coordinates."""
    doubts: Sequence[Doubt] = ()
    """What speaks against the way that a text file's first row was read."""
    unpack: Unpack | None = None
    """Set if the table is so wide that its relation holds lists of cells; see packing.py."""
    batches: Callable[[], Iterator[pa.RecordBatch]] | None = None
    """For a wide array of numbers: `ROW` and the list `cells` of all columns, without a query."""
    in_numbers: Sequence[Column] = ()
    """The columns of a wide table that `NUMBERS` stands for."""
    as_written: "Source | None" = None
    """The same rows with the text of their numbers, if the reader may have rounded those."""
    dates: list[Column] = field(default_factory=list)
    """The columns of text that `where` sees as timestamps. `check_where` finds them."""

    @property
    def shown_names(self) -> str:
        return listed(column.name for column in (*self.columns, *self.fields))

    @cached_property
    def fields(self) -> list[Column]:
        """The fields within columns of structs, at any depth. They play a role only if named."""
        picks = {c.name: Pick(c, "value") for c in self.columns if c.kind == "other"}
        schema = self.engine.schema(self.select(picks)) if picks else []
        return [found for item in schema for found in _fields((item.name,), item.type)]

    def select(self, picks: Mapping[str, Pick], where: str | None = None) -> Query:
        """The rows that meet `where`: `ROW`, then one column for each pick."""
        rows = self.relation
        if self.unpack:
            whole = (pick.column.outermost for pick in picks.values())
            needed = dict.fromkeys([*whole, *self._in(where)])
            named = [column for column in needed if column != NUMBERS]
            rows = self.unpack(rows, named, self.in_numbers if NUMBERS in needed else ())
        return self.engine.sql(
            "input/select", source=rows, picks=picks, where=where, dates=self.dates
        )

    def ask(
        self, sql_file: str, picks: Mapping[str, Pick], where: str | None = None, **values: Any
    ) -> list[dict[str, Any]]:
        """The result of a SQL file that reads the selection as `rows`."""
        return self.rows(self.engine.sql(sql_file, rows=self.select(picks, where), **values))

    def span(self, picks: Mapping[str, Pick], size: int, first: int = 0) -> list[dict[str, Any]]:
        """Some consecutive rows, in their order."""
        return sorted(self.ask("input/span", picks, first=first, size=size), key=lambda r: r[ROW])

    def store(self, phase: str, query: Query) -> Table:
        with _explained(self.name):
            return self.engine.store(phase, query)

    def rows(self, query: Query) -> list[dict[str, Any]]:
        with _explained(self.name):
            return self.engine.rows(query)

    def check_where(self, where: str | None) -> None:
        """A text file's dates stay text, as for LIKE, unless the condition needs them as dates."""
        if where is None:
            return
        try:
            self._bind(where)
        except InputError:
            texts = [column for column in self._in(where) if column.text and column.kind == "text"]
            self.dates.extend(filter(self.holds_dates, texts))
            self._bind(where)

    def _in(self, where: str | None) -> list[Column]:
        return [column for column in self.columns if where and may_refer_to(where, column.name)]

    def _bind(self, where: str) -> None:
        with _explained(f"cannot use --where {where!r} on {self.name} (with {self.shown_names})"):
            self.engine.schema(self.select({}, where))

    def holds_dates(self, column: Column) -> bool:
        [found] = self.ask("input/dates", {"written": Pick(column, "shown")}, missing=MISSING)
        return bool(found["dates"] and not found["others"])

    def place(self, row: int) -> str:
        """Such as `a.csv, line 5`."""
        return self.locate(row) if self.locate else f"{self.name}, row {row} (from 0)"

    def cell(self, row: int, column: Column, item: int | None = None) -> str | None:
        """One value as the user would recognise it."""
        value: str | None = self.span({"shown": Pick(column, "shown", item)}, 1, row)[0]["shown"]
        return value

    def bad_cell(
        self, row: int, column: Column, expected: str, remedy: str, item: int | None = None
    ) -> InputError:
        """The error for a cell that is not `expected`, such as `a finite number`."""
        value = self.cell(row, column, item)
        fault = f"{value[:60]!r} is not {expected}" if value else "the value is missing"
        if column.text and re.fullmatch(r"[-+]?\d+[.,]\d+", value or ""):
            remedy += "; --decimal sets the decimal mark"
        elif value and is_number(value) and not re.fullmatch(r"(?a)[-+.\w]*[\w.]", value):
            remedy += "; numbers must be saved plain, as in -1234.5"
        remedy = remedy.replace("--where", f"--where{self.with_where}", 1)
        if item is None and expected == "a finite number":
            remedy = remedy.replace("--where", f"--where {self._has_number(column)}", 1)
        label = column.name if item is None else f"{column.name}[{item}]"
        return InputError(
            f"{self.place(row)}, column {label!r}: {fault}; {remedy}{self.advice.get(row, '')}"
        )

    def _has_number(self, column: Column) -> str:
        """The condition that a cell is a finite number, quoted for a shell."""
        is_local = self.engine is self.engine.local
        name = column.name
        is_word = re.fullmatch(r"(?a)[A-Za-z_]\w*", name)
        if not is_word or duckdb.tokenize(name)[0][1] != duckdb.token_type.identifier:
            name = identifier(name) if is_local else f"`{name.replace('`', '``')}`"
        seen = self.engine.schema(self.select({"seen": Pick(column, "value")})).field("seen")
        if _kind(seen.type) == "text":
            name = f"TRY_CAST({name} AS DOUBLE)"
        condition = f"isfinite({name})" if is_local else f"abs({name}) < double('inf')"
        return shlex.quote(condition) if re.search(r'["`$!\\]', condition) else f'"{condition}"'

    def find(self, wanted: str | int, option: str) -> Column:
        """The column or nested field with this name, or else the column at this position from 1."""
        if isinstance(wanted, str):
            for fold in (str, lambda name: name.strip().lower()):
                for column in [*self.columns, *(self.fields if "." in wanted else ())]:
                    if fold(column.name) == fold(wanted):
                        return column
        if re.fullmatch(r" *[0-9]+ *", str(wanted)) and 1 <= int(wanted) <= len(self.columns):
            return self.columns[int(wanted) - 1]
        raise InputError(
            f"{self.name} has no column {wanted!r}; give --{option} a position from 1 to "
            f"{len(self.columns)} or one of {self.shown_names}"
        )

    def find_all(self, wanted: str | int | Sequence[str | int], option: str) -> list[Column]:
        """The columns of a list, or of text such as `a,b,3`."""
        if isinstance(wanted, str) and all(column.name != wanted for column in self.columns):
            wanted = split_list(wanted)
        items: Any = [wanted] if isinstance(wanted, str | numbers.Number) else wanted
        found = [self.find(item, option) for item in items]
        if not found or len(set(found)) < len(found):
            raise InputError(f"--{option} must name one or more columns, each once; got {wanted!r}")
        return found


@contextmanager
def _explained(subject: str) -> Iterator[None]:
    """As `blamed_on_input`, with advice on the usual slips in `where`."""
    try:
        with blamed_on_input(subject):
            yield
    except InputError as error:
        for slip, advice in _WHERE_ADVICE.items():
            if re.search(slip, str(error)):
                raise InputError(f"{error}; {advice}") from error.__cause__
        raise


def may_refer_to(sql: str, name: str) -> bool:
    """Whether the user's SQL may use the column of this name."""
    text = sql.lower().replace('"', "")
    return name.lower().replace('"', "") in text or "columns" in text


def listed(names: Iterable[str], most: int = 12) -> str:
    quoted = [repr(name) for name in names]
    return ", ".join(quoted[:most]) + (", ..." if len(quoted) > most else "")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def distinct_names(names: Iterable[str]) -> list[str]:
    """Names that SQL can tell apart. A column with none is called after its position."""
    taken = {ROW: ROW}
    for position, given in enumerate(names, start=1):
        name = given or f"x{position}"
        while name.lower() in taken:
            name = f"{name}_{position}"
        taken[name.lower()] = name
    return list(taken.values())[1:]


def is_index_name(name: str) -> bool:
    """Whether pandas or R gives this name to row labels."""
    return not name or bool(re.search(f"{ROW_LABELS}|{UNNAMED_INDEX}", name))


def typed_columns(schema: pa.Schema) -> list[Column]:
    return [
        Column(item.name, _kind(item.type), is_index=is_index_name(item.name), type=item.type)
        for item in schema
        if item.name != ROW
    ]


def _fields(path: tuple[str, ...], of: pa.DataType) -> Iterator[Column]:
    for item in of if pa.types.is_struct(of) else ():
        inner = (*path, item.name)
        yield Column(".".join(inner), _kind(item.type), type=item.type, path=inner)
        yield from _fields(inner, item.type)


def repeatable(where: str | None) -> str | None:
    """The condition, unless it draws a random sample and so keeps other rows in each scan."""
    return None if re.search(_RANDOM, where or "") else where


def is_list(of: pa.DataType) -> bool:
    kinds = (pa.types.is_list, pa.types.is_large_list, pa.types.is_fixed_size_list)
    return any(is_kind(of) for is_kind in kinds)


def _kind(of: pa.DataType) -> Kind:
    if pa.types.is_integer(of):
        return "integer"
    if pa.types.is_floating(of) or pa.types.is_decimal(of):
        return "number"
    if pa.types.is_string(of) or pa.types.is_large_string(of) or pa.types.is_string_view(of):
        return "text"
    if is_list(of):
        return "list" if _kind(of.value_type) in ("integer", "number") else "other"
    return "other"
