"""The files that a table's name, a relation or a query may read."""

import re
from collections.abc import Iterator

import duckdb

from ductda.engine import sqlfiles
from ductda.engine.attaching import attached, split_table_name

_TOKEN = re.compile(r"'((?:[^']|'')*)'|\"((?:[^\"]|\"\")*)\"|([\w./-]+)")


def possible_inputs(connection: duckdb.DuckDBPyConnection, data: object) -> Iterator[object]:
    """`data` itself, then each path or glob in its SQL and in that of the views which it names."""
    yield data
    if isinstance(data, duckdb.DuckDBPyRelation):
        data = data.sql_query()
    if not isinstance(data, str):
        return
    if in_file := split_table_name(data):
        with attached(connection, in_file[0]):
            yield from possible_inputs(connection, in_file[1])
    views = sqlfiles.run(connection, "store/view_definitions")
    texts, seen = [data], set()
    while texts:
        text = texts.pop()
        for single, double, bare in [("", text, ""), *_TOKEN.findall(text)]:
            token = single.replace("''", "'") or double.replace('""', '"') or bare
            if token not in seen:
                seen.add(token)
                if "." in token or "/" in token:
                    yield token
                names = (token.lower(), token.lower().rpartition(".")[2])
                texts += [definition for name, definition in views if name in names]
