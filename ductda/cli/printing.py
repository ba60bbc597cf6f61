"""A result's summary and first rows, for a person or as JSON."""

import json
from typing import TextIO

import pyarrow as pa

from ductda.runtime.result import Result, summary
from ductda.runtime.text import printable


def print_text(
    rows: pa.Table, result: Result, stream: TextIO, *, quiet: bool, verbose: bool
) -> None:
    blocks = []
    if not quiet and (lines := list(result.summary_lines(verbose))):
        width = max(len(label) for label, _ in lines)
        blocks.append([f"{label:<{width}}  {printable(text)}" for label, text in lines])
    if (preview := result.preview) and rows.num_rows:
        blocks.append(list(preview.lines(rows)))
        if preview.total > rows.num_rows:
            shown = filter(None, [f"{rows.num_rows} of {preview.total:,} rows", preview.which])
            hint = "" if "output" in summary(rows) else "; -o writes all"
            blocks[-1].append(f"({', '.join(shown)}{hint})")
    if blocks:
        print("\n\n".join(map("\n".join, blocks)), file=stream)


def print_json(rows: pa.Table, stream: TextIO) -> None:
    printed = summary(rows)
    if rows.num_rows:
        # An object has each key once, so a repeated name gets its position.
        names = rows.column_names
        keys = [f"{name}_{at + 1}" if name in names[:at] else name for at, name in enumerate(names)]
        text = json.dumps(rows.rename_columns(keys).to_pylist(), default=str)
        # JSON has no infinity; as in the summary, null stands for it.
        printed["preview"] = json.loads(text, parse_constant=lambda _: None)
    print(json.dumps(printed), file=stream)
