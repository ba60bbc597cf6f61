"""Finds the statements of a script, and the table functions in one, with DuckDB's tokenizer."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

import duckdb

_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}")
_QUERY_STARTS = ("select", "from", "with", "values", "pivot", "unpivot", "table", "summarize")
# DuckDB's parser accepts this where a table function may stand, and nowhere else.
_PROBE = "ductda_probe() WITH ORDINALITY"


class Token(NamedTuple):
    text: str
    """With the spaces and comments that follow it, so that the tokens join to their SQL."""
    word: str
    """In lower case. Only a name loses its quotes, so no string passes for a name or a bracket."""
    depth: int
    """The number of brackets around it."""
    name: str
    """What a name or a string says, in its own case and without quotes. Otherwise empty."""


class Tokens(list[Token]):
    @classmethod
    def of(cls, sql: str) -> "Tokens":
        data, tokens, depth = sql.encode(), cls(), 0
        for (start, kind), (end, _) in pairwise([*duckdb.tokenize(sql), (len(data), None)]):
            text = data[start:end].decode()
            if kind == duckdb.token_type.comment:
                tokens[-1:] = [last._replace(text=last.text + text) for last in tokens[-1:]]
                continue
            word = text.strip().lower()
            word = word[1:-1] if word[:1] == '"' and word[1:-1].isidentifier() else word
            depth -= word in _CLOSING
            tokens.append(Token(text, word, depth, _unquoted(text.strip())))
            depth += word in _OPENING
        return tokens

    def sql(self, start: int = 0, stop: int | None = None) -> str:
        """Ends in a line break, in case the last token carries a comment."""
        return "".join(token.text for token in self[start:stop]) + "\n"

    def word(self, place: int) -> str:
        return self[place].word if 0 <= place < len(self) else ""

    def split(self, separator: str) -> Iterator["Tokens"]:
        """At the separators that no bracket among these tokens encloses."""
        cuts = [i for i, t in enumerate(self) if t.word == separator and t.depth == self[0].depth]
        for before, after in pairwise([-1, *cuts, len(self)]):
            if part := Tokens(self[before + 1 : after]):
                yield part

    def closing(self, opening: int) -> int:
        """The place of the bracket that closes this one; the end if there is none."""
        later = range(opening + 1, len(self))
        return next((at for at in later if self[at].depth <= self[opening].depth), len(self))

    @property
    def is_query(self) -> bool:
        first = next((token for token in self if token.word != "("), None)
        return first is not None and first.word in _QUERY_STARTS and first.text[0] != '"'

    @property
    def table_name(self) -> str | None:
        """If these tokens are a name such as `survey."My points"`, that name without quotes."""
        are_names = all(token.name and token.text[0] != "'" for token in self[::2])
        are_dots = all(token.word == "." for token in self[1::2])
        if len(self) % 2 and are_names and are_dots and self.word(0) != "null":
            return ".".join(token.name for token in self[::2])
        return None

    @property
    def defines(self) -> str | None:
        """The kind of a statement that only stores its query, as CREATE VIEW does."""
        modifiers = ("explain", "analyze", "or", "replace", "temp", "temporary", "recursive")
        words = (token.word for token in self if token.word not in modifiers)
        verb, kind = next(words, ""), next(words, "")
        if verb == "create":
            return {"view": "view", "macro": "macro", "function": "macro"}.get(kind)
        return "prepared statement" if verb == "prepare" else None

    def replaced(self, start: int, stop: int, sql: str) -> "Tokens":
        return Tokens.of(f"{self.sql(0, start)}{sql} {self.sql(stop)}")

    def mentions(self, name: str) -> int:
        """How often a name occurs, also as a string, and whatever it stands for there."""
        return sum(is_same_name(token.name, name) for token in self)


@dataclass(frozen=True)
class Call:
    name: str
    start: int
    stop: int
    """The tokens from `start` up to this one are the call."""
    positional: list[Tokens]
    named: dict[str, Tokens]
    repeated: list[str]
    """The names that it gives more than once."""


@dataclass(frozen=True)
class Cte:
    """A common table expression."""

    tokens: Tokens
    start: int
    clause: int
    """The place of its WITH."""
    is_recursive: bool
    body: Tokens

    @property
    def name(self) -> str:
        return self.tokens[0].name


def is_same_name(first: str, second: str) -> bool:
    """DuckDB ignores the case of ASCII letters only."""
    return first.encode().lower() == second.encode().lower()


def statements_of(script: str) -> list[Tokens]:
    return list(Tokens.of(script).split(";"))


def table_function_calls(statement: Tokens, names: Container[str]) -> Iterator[Call]:
    """In the order in which they end, so a call comes before any that has it in an argument."""
    starts = [
        at
        for at, token in enumerate(statement)
        if token.word in names and statement.word(at + 1) == "(" and statement.word(at - 1) != "."
    ]
    calls = [_call(statement, start) for start in starts]
    for call in sorted(calls, key=lambda call: call.stop):
        if _is_table_function(statement, call, calls):
            yield call


def alias_place(statement: Tokens, call: Call) -> int:
    return call.stop + 2 if statement.word(call.stop + 1) == "ordinality" else call.stop


def visible_ctes(statement: Tokens, place: int) -> list[Cte]:
    """The common table expressions that the token at `place` may read, the outermost first."""
    found = []
    for start in range(place):
        depth = statement[start].depth
        if statement.word(start) != "with" or any(t.depth < depth for t in statement[start:place]):
            continue
        if statement.word(start + 1) == "ordinality":
            continue
        is_recursive = statement.word(start + 1) == "recursive"
        first = start + 1 + is_recursive
        for at in range(first, place):
            if statement[at].depth > depth:
                continue
            if statement.word(at) == "(" and statement.word(at - 1) in ("as", "materialized"):
                if (end := statement.closing(at)) < place:
                    whole, body = statement[first : end + 1], statement[at + 1 : end]
                    found.append(Cte(Tokens(whole), first, start, is_recursive, Tokens(body)))
                first = end + 2
                if statement.word(end + 1) != ",":
                    break
    return found


def in_scope(ctes: Sequence[Cte], query: str) -> Tokens:
    """The query under its CTEs, nested as they were, since an inner one may hide an outer one."""
    for _, grouped in groupby(reversed(ctes), key=lambda cte: cte.clause):
        clause = list(grouped)[::-1]
        keyword = "WITH RECURSIVE" if clause[0].is_recursive else "WITH"
        query = f"{keyword} {', '.join(cte.tokens.sql() for cte in clause)} FROM ({query})"
    return Tokens.of(query)


def _unquoted(text: str) -> str:
    quote = text[:1]
    if quote in ("'", '"'):
        return text[1:-1].replace(quote * 2, quote)
    return text if quote.isidentifier() or not quote.isascii() else ""


def _call(statement: Tokens, start: int) -> Call:
    end, positional, named = statement.closing(start + 1), [], {}
    repeated = []
    for argument in Tokens(statement[start + 2 : end]).split(","):
        if argument.word(1) in (":=", "=>", "="):
            if argument.word(0) in named:
                repeated.append(argument.word(0))
            named[argument.word(0)] = Tokens(argument[2:])
        else:
            positional.append(argument)
    return Call(statement.word(start), start, end + 1, positional, named, repeated)


def _is_table_function(statement: Tokens, call: Call, calls: list[Call]) -> bool:
    """Not if it is a table with a list of columns, say, as in `INSERT INTO edges (src, dst)`."""
    texts = [token.text for token in statement]
    # Our arguments may be named like keywords, such as `where`, which the parser would refuse.
    for each in calls:
        for at in range(each.start + 2, each.stop - 1):
            if statement.word(at + 1) in (":=", "=>", "=") and statement.word(at) in each.named:
                texts[at] = "argument "
    texts[call.start : alias_place(statement, call)] = [f"{_PROBE} "]
    try:
        duckdb.extract_statements("".join(texts))
    except duckdb.ParserException:
        return False
    return True
