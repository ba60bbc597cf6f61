"""The columns of the input that are not coordinates: the categories, and whole rows."""

from dataclasses import replace
from typing import Any

import pyarrow as pa

from ductda.engine.base import Engine, Query
from ductda.io.source import Pick, Source, distinct_names


def reserving_category(source: Source, category: str | int | None) -> Source:
    """The source with that column set aside, so that it is not taken for a coordinate."""
    reserved = [] if category is None else [source.find(category, "category")]
    return replace(source, reserved=reserved)


def category_pick(source: Source) -> Pick:
    [column] = source.reserved
    held = source.engine.schema(source.select({"held": Pick(column, "value")})).field("held").type
    is_list = isinstance(held, pa.ListType | pa.LargeListType | pa.FixedSizeListType)
    return Pick(column, "value" if is_list and column.text is None else "shown")


def with_categories(engine: Engine, rows: Query, pick: Pick, keys: list[str]) -> Query:
    """The `keys`, and the picked column `category` as `categories`, a list of text."""
    form = {"is_list": pick.form == "value", "in_text_file": pick.column.text}
    return engine.sql("diversity/0_categories", rows=rows, keys=keys, **form)


def whole_row_picks(source: Source) -> dict[str, Pick]:
    """Every column; a text file's numbers also as written, in case some are no numbers."""
    picks = {}
    for at, column in enumerate(source.columns):
        picks[f"cell{at}"] = Pick(column, "value")
        if column.text and column.kind in ("number", "list"):
            picks[f"cell{at}_text"] = Pick(column, "shown")
    return picks


def whole_rows(
    source: Source, id_column: str | None, cells: pa.Table, group_column: str | None = None
) -> dict[str, Any]:
    """The columns that `whole_row_picks` gave, by the user's names; those of the result apart."""
    names, columns = ["rank", "id"], []
    for at, column in enumerate(source.columns):
        values = cells[f"cell{at}"]
        text = cells[f"cell{at}_text"] if f"cell{at}_text" in cells.column_names else values
        if (
            column.name != id_column or column.name.lower() != "id"
        ) and column.name != group_column:
            names.append(column.name)
            columns.append(text if text.null_count < values.null_count else values)
    return dict(zip(distinct_names(names)[2:], columns, strict=True))
