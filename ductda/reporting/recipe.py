"""The shell commands that give a report's results again, whole and step by step."""

import os
import shlex
from typing import Any

import numpy as np

from ductda.io.options import InputOptions
from ductda.options import changed, flag
from ductda.runtime.run import Run

# A list of thousands of columns would fill the page.
_LONGEST_OPTION = 20_000


def recipe(
    run: Run,
    data: Any,
    reading: InputOptions,
    summary: dict[str, Any],
    asked_landmarks: int | None,
    asked_seed: int,
    homology: int,
    cycles: int,
) -> list[str]:
    """Lines for a POSIX shell. Data from memory or a pipe stands as the file INPUT."""
    name = os.fspath(data) if isinstance(data, str | os.PathLike) else "INPUT"
    name = "INPUT" if name.startswith(("/dev/stdin", "/dev/fd/", "/proc/")) else name
    source = [shlex.quote(f"./{name}" if name.startswith("-") else name)]
    source += _flags(**changed(reading))
    database = run.database.path
    in_database = _flags(db=database.name if database else "shape.duckdb")
    if database and isinstance(run.options.db, str | os.PathLike):
        in_database = _flags(db=os.fspath(run.options.db))
    seed = _flags(seed=asked_seed or None)
    limits = _flags(eps=summary["eps"] if summary["eps"] < np.inf else None)
    limits += _flags(homology=homology if homology > 1 else None)
    landmarks = _flags(landmarks=summary.get("landmarks")) + seed
    at_scale = _flags(eps=summary["scale"], max_dim=1 if "forecast_triangles" in summary else None)
    bars, graph = ([*in_database, "--name", f"step_{step}"] for step in ("bars", "graph"))

    whole = ["report", *source, *limits, *_flags(landmarks=asked_landmarks), *seed]
    kept = in_database + _flags(name=changed(run.options).get("name"))
    steps = [
        [*whole, *kept * bool(database), "-o report.html"],
        *[["profile", *source, *bars]] * (not reading.gives_distances),
        ["barcode", *source, *limits, *landmarks, *_flags(longest=cycles), *bars],
        ["rips", *source, *at_scale, *landmarks, *graph],
        ["graph components step_graph", *graph],
        ["graph degrees step_graph", *graph],
        ["colour step_graph", *seed, *graph],
    ]
    return [" ".join(["ductda", *words]) for words in steps]


def _flags(**options: Any) -> list[str]:
    return [_option(name, value) for name, value in options.items() if value is not None]


def _option(name: str, value: Any) -> str:
    if name == "header" and isinstance(value, bool):
        value = "yes" if value else "no"
    if value is True:
        return flag(name)
    text = (
        value if isinstance(value, str) else ",".join(map(str, np.ravel(np.array(value, object))))
    )
    if len(text) > _LONGEST_OPTION:
        text = "AS_YOU_GAVE_IT"
    return f"{flag(name)}{'=' if text.startswith('-') else ' '}{shlex.quote(text)}"
