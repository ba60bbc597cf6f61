"""`ductda.fold`. It takes and returns Python objects, so it has no command line."""

from collections.abc import Sequence
from dataclasses import fields
from datetime import date
from typing import Any, TypeVar, overload

import numpy as np

from ductda.commands.keywords import respelled, unknown_keyword
from ductda.commands.parameters import parameters_of_options
from ductda.engine.failures import explained_failures
from ductda.errors import Error, InputError
from ductda.io.options import InputOptions, TextOptions
from ductda.monoids.base import Monoid
from ductda.options import Count
from ductda.runtime.options import RunOptions
from ductda.runtime.run import Run
from ductda.tools.fold.parts import Lifter, fold_groups
from ductda.tools.fold.reading import read_values

Summary = TypeVar("Summary", bound=Monoid)

_READING = {"columns", "id", "where", *(field.name for field in fields(TextOptions))}
_RUNNING = {"memory", "threads", "temp_dir", "temp_limit", "engine", "master", "quiet"}
_OPTIONS = {
    each.name: each
    for bundle in (InputOptions, RunOptions)
    for each in parameters_of_options(bundle)
    if each.name in _READING | _RUNNING
}


@overload
def fold(data: Any, monoid: Summary, by: None = None, **options: Any) -> Summary: ...
@overload
def fold(data: Any, monoid: Summary, by: str | int, **options: Any) -> dict[Any, Summary]: ...
def fold(
    data: Any,
    monoid: Summary,
    by: str | int | None = None,
    *,
    columns: str | Sequence[str | int] | None = None,
    where: str | None = None,
    part_size: int = 100_000,
    **options: Any,
) -> Summary | dict[Any, Summary]:
    """Run a monoid over a table, and return its summary; with `by`, a dict of one for each group.

    Parts of `part_size` rows are lifted side by side and merged in the order of the rows. `lift`
    gets a NumPy array with one entry for each row: a value, or a row of values if there are several
    `columns`. The options for text files, memory, cores and the engine are those of the commands.

    >>> ductda.fold("sales.csv", ductda.monoids.Moments(), by="shop", columns="price")
    """
    try:
        if not isinstance(monoid, Monoid):
            raise InputError(f"fold takes a Monoid, such as Moments(); got {monoid!r}")
        for keyword in sorted(options.keys() - _OPTIONS.keys()):
            raise InputError(unknown_keyword("fold", keyword, _OPTIONS))
        size = Count(least=1).check("part_size", part_size)
        options |= {"columns": columns, "where": where}
        given = {name: _OPTIONS[name].checked(value) for name, value in options.items()}
        # A monoid measures no distances, so degrees need no metric.
        reading = InputOptions(metric="euclidean", **{n: given[n] for n in given.keys() & _READING})
        running = RunOptions(fetch="none", **{n: given[n] for n in given.keys() & _RUNNING})
        is_stack = isinstance(data, np.ndarray) and data.ndim > 2
        row_shape = data.shape[1:] if is_stack and columns is None and by is None else ()
        data = data.reshape(len(data), -1) if is_stack else data
        if isinstance(data, list | tuple | np.ndarray) and _starts_with_label(data):
            data = {"x1": data}  # A bare array would be read as numbers.
        with explained_failures(), Run("fold", running, stores=False) as run:
            with run.phase("read"):
                rows, names = read_values(run.engine, data, reading, by, monoid)
            with run.phase("fold"):
                lifter = Lifter(monoid, names, row_shape)
                totals = fold_groups(run, rows, lifter, size, by is not None)
    except Error as error:
        error.args = (respelled(str(error), _OPTIONS).replace("--by", "by="),)
        raise
    return totals if by is not None else totals.get(None, monoid)


def _starts_with_label(values: Any) -> bool:
    first = values[:1] if getattr(values, "ndim", 1) else ()
    return any(isinstance(value, str | bytes | date | np.datetime64) for value in first)
