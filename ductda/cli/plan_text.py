"""A schedule as a plan for a person: a line for each worker, a column for each round."""

from collections.abc import Iterator
from itertools import groupby

import pyarrow as pa

_ROUNDS_ACROSS = 8
_IDLE = "-"


def plan_tables(rows: pa.Table) -> Iterator[pa.Table]:
    """One table for each group and each few rounds. Rows of a group come together."""
    *group_column, _, _, _ = rows.column_names
    for _, members in groupby(rows.to_pylist(), lambda row: [row[name] for name in group_column]):
        listed = list(members)
        items = {(row["worker"], row["round"]): str(row["id"]) for row in listed}
        workers, rounds = (1 + max(numbers) for numbers in zip(*items, strict=True))
        for first in range(0, rounds, _ROUNDS_ACROSS):
            columns = {name: [str(listed[0][name])] * workers for name in group_column}
            columns["worker"] = [f"worker {worker}" for worker in range(workers)]
            for turn in range(first, min(rounds, first + _ROUNDS_ACROSS)):
                columns[f"round {turn}"] = [items.get((w, turn), _IDLE) for w in range(workers)]
            yield pa.table(columns).rename_columns({"worker": ""})
