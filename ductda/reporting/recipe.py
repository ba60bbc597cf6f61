"""The shell commands that give a report's results again, whole and step by step."""

import os
import re
import shlex
from pathlib import PurePath
from typing import Any
from urllib.parse import urlsplit

import numpy as np

from ductda.io.options import InputOptions
from ductda.options import changed, flag, is_url
from ductda.runtime.run import Run

# A list of thousands of columns would fill the page.
_LONGEST_OPTION = 20_000


def recipe(
    run: Run,
    data: Any,
    reading: InputOptions,
    summary: dict[str, Any],
    asked: dict[str, Any],
    cycles: int,
) -> list[str]:
    """Lines for a POSIX shell in the data's folder. Data from memory or a pipe is the file INPUT.

    `asked` holds the report's own options: homology, landmarks, seed and label.
    """
    path = os.fspath(data) if isinstance(data, str | os.PathLike) else "INPUT"
    name = "INPUT" if path.startswith(("/dev/stdin", "/dev/fd/", "/proc/")) else file_name(path)
    source = [shlex.quote(f"./{name}" if name.startswith("-") else name)]
    source += _flags(**changed(reading))
    database = run.database.path
    in_database = _flags(db=database.name if database else "shape.duckdb")
    seed = _flags(seed=asked["seed"] or None)
    limits = _flags(eps=summary["eps"] if summary["eps"] < np.inf else None)
    limits += _flags(homology=asked["homology"] if asked["homology"] > 1 else None)
    as_asked = [*limits, *_flags(landmarks=asked["landmarks"]), *seed]
    kept = in_database + _flags(name=changed(run.options).get("name")) if database else []
    steps = [["report", *source, *as_asked, *_flags(label=asked["label"]), *kept, "-o report.html"]]

    # The other commands have no --label to keep that column out of the coordinates.
    if asked["label"] is not None and reading.columns is None:
        columns = dict.fromkeys(re.sub(r"\[\d+\]$", "", name) for name in summary["columns"])
        source += _flags(columns=list(columns))
    bars, graph = ([*in_database, "--name", f"step_{step}"] for step in ("bars", "graph"))
    steps += [] if reading.gives_distances else [["profile", *source, *bars]]
    landmarks = _flags(landmarks=summary.get("landmarks")) + seed
    is_plain = "prepared" not in summary and asked["homology"] == 1
    points = limits + landmarks if is_plain else [*as_asked, "--denoise"]
    steps.append(["barcode", *source, *points, *_flags(longest=cycles), *bars])
    if "prepared" not in summary:
        max_dim = 1 if "forecast_triangles" in summary else None
        steps += [
            ["rips", *source, *_flags(eps=summary["scale"], max_dim=max_dim), *landmarks, *graph],
            ["graph components step_graph", *graph],
            ["graph degrees step_graph", *graph],
            ["colour step_graph", *seed, *graph],
        ]
    return [" ".join(["ductda", *words]) for words in steps]


def file_name(path: str) -> str:
    """Without the folders, or a URL's host and query, which are the sender's own affair."""
    return PurePath(urlsplit(path).path if is_url(path) else path).name or "INPUT"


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
