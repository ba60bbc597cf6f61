"""Tells a text file's codes, such as postcodes, from its numbers."""

from ductda.io.source import Column, Pick, Source


def value_or_code(source: Source, column: Column) -> Pick:
    """The column's values, or its cells as they were written if they are codes."""
    if column.kind == "number" and column.text:
        cells = {"written": Pick(column, "shown"), "number": Pick(column, "number")}
        [found] = source.ask("input/codes", cells)
        if found["codes"] and not found["fractions"]:
            return Pick(column, "exact")
    return Pick(column, "value")
