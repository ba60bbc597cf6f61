"""The names that a page shows beside the rows' ids."""

from dataclasses import dataclass, replace

from ductda.engine.base import Engine, Table
from ductda.errors import InputError
from ductda.io.options import InputOptions
from ductda.io.roles import assign_roles
from ductda.io.source import ROW, Pick, Source


@dataclass(frozen=True)
class Labels:
    column: str
    table: Table
    """Columns: `key`, label."""
    key: str
    """The column that holds the ids."""


def read_labels(
    engine: Engine, source: object, label: str | int, reading: InputOptions
) -> tuple[Source, Labels]:
    """The source, in which the column is now no default coordinate, and the column's text."""
    if not isinstance(source, Source):
        raise InputError(f"--label does not apply to --kind {reading.kind}; leave it out")
    column = source.find(label, "label")
    if column.is_numeric:
        source = replace(source, reserved=[*source.reserved, column])
    id_column = assign_roles(source, reading).id
    picks = {"label": Pick(column, "shown")} | ({"id": Pick(id_column, "key")} if id_column else {})
    table = source.store("labels", source.select(picks, reading.where))
    table = table if source.engine is engine else engine.adopt(table)
    return source, Labels(column.name, table, "id" if id_column else ROW)
