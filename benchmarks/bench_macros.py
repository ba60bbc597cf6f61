"""The macros of a plain shell against their commands, from one Parquet file to another."""

import subprocess
import sysconfig
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.harness import Side, compare

_PROGRAMS = Path(sysconfig.get_path("scripts"))
# Each macro's command, up to the value that both take.
_COMMANDS = {
    "rips_edges": "edges --eps",
    "rips": "rips --eps",
    "point_components": "graph components --eps",
    "dispersion": "profile --sample 0 --eps",
    "nearest_neighbours": "neighbours -k",
}


def _counted(folder: str, *words: str | Path) -> Callable[[], int]:
    def work() -> int:
        subprocess.run(words, cwd=folder, check=True)
        return int(pq.read_metadata(Path(folder) / "out.parquet").num_rows)

    return work


def macro(folder: str, name: str, value: float) -> Callable[[], int]:
    query = f"COPY (FROM {name}('points.parquet', {value})) TO 'out.parquet'"
    return _counted(folder, _PROGRAMS / "duckdb", "-c", ".read ductda.sql", "-c", query)


def command(folder: str, name: str, value: float) -> Callable[[], int]:
    words = [*_COMMANDS[name].split(), str(value), "points.parquet", "-o", "out.parquet", "--quiet"]
    return _counted(folder, _PROGRAMS / "ductda", *words)


def _compare_each(coordinates: dict[str, object], count: int, eps: float) -> None:
    import ductda

    with tempfile.TemporaryDirectory() as folder:
        pq.write_table(
            pa.table({"id": np.arange(count), **coordinates}), f"{folder}/points.parquet"
        )
        Path(folder, "ductda.sql").write_text(ductda.macros())
        for name in _COMMANDS:
            print(f"  {name}")
            arguments = folder, name, 15 if name == "nearest_neighbours" else eps
            compare(Side(macro, *arguments), Side(command, *arguments), at_most=1.5, repeats=1)


def case_space() -> None:
    """200,000 uniform points in 3-D, with about 7 neighbours each; k = 15."""
    points = np.random.default_rng(0).random((3, 200_000))
    _compare_each(dict(zip("xyz", points, strict=True)), 200_000, 0.02)


def case_embeddings() -> None:
    """20,000 lists of 128 normal numbers, of which a tenth are near copies; k = 15."""
    random = np.random.default_rng(0)
    points = random.normal(size=(20_000, 128))
    points[:2000] = points[2000:4000] + random.normal(size=(2000, 128)) * 0.2
    lists = pa.FixedSizeListArray.from_arrays(points.ravel(), 128)
    _compare_each({"embedding": lists}, 20_000, 3)
