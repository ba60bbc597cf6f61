"""The report with default options: its time on a large table, and how often it counts right."""

import os
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.harness import Side, measure, reference_file, same_answer, target
from benchmarks.shapes import SPOILERS, TUNED, UNSEEN
from benchmarks.workloads import torus_surface, whole_command

# Each size takes one in so many of the 120 pairs of a shape and a spoiler. The strides share no
# factor with the number of spoilers, so that they all take turns.
_STRIDES = {500: 1, 2000: 1, 20_000: 11, 1_000_000: 41}
_SHAPES = TUNED | UNSEEN


def write_torus(count: int, path: str) -> Callable[[], None]:
    rng = np.random.default_rng(0)
    points = torus_surface(rng, count) + rng.normal(0, 0.03, (count, 3))
    return lambda: np.savetxt(path, points, "%.6f", ",", header="x,y,z", comments="")


def first_command(*arguments: str) -> Callable[[], int]:
    """With no kernel compiled yet."""

    def work() -> int:
        with tempfile.TemporaryDirectory() as os.environ["NUMBA_CACHE_DIR"]:
            return whole_command(*arguments)()

    return work


def case_million() -> None:
    """the whole command on 1M points near a torus, from CSV to the page"""
    with tempfile.TemporaryDirectory() as folder:
        path, page = Path(folder) / "torus.csv", Path(folder) / "report.html"
        Side(write_torus, 1_000_000, path).run(repeats=1)
        arguments = "loops", "report", path, "-o", page
        [usual] = measure(Side(whole_command, *arguments), rounds=1, repeats=2)
        [first] = measure(Side(first_command, *arguments), rounds=1, repeats=1)
        target("page MB", page.stat().st_size / 1e6, at_most=5)
    same_answer([usual.answer, first.answer], [2, 2])
    target("seconds", usual.seconds, at_most=20)
    target("seconds with compiling", first.seconds, at_most=60)


def scored(count: int, stride: int) -> Callable[[], dict[str, int]]:
    """The tallies for clouds of so many rows. It names each cloud that gets a wrong count."""
    import ductda

    def work() -> dict[str, int]:
        tally: Counter[str] = Counter()
        cases = list(enumerate(product(_SHAPES, SPOILERS)))
        for number, (shape, spoiler) in cases[stride // 2 :: stride]:
            rng = np.random.default_rng([count, number])
            found = ductda.summary(ductda.report(SPOILERS[spoiler](rng, shape(rng, count))))
            is_wrong, is_plain = found["loops"] != _SHAPES[shape], not _SHAPES[shape]
            tally.update(
                clouds=1,
                wrong=int(is_wrong),
                wrong_unseen=int(is_wrong and shape in UNSEEN),
                plain=int(is_plain),
                false_alarms=int(is_wrong and is_plain),
                cannot_tell=int(not found["conclusive"]),
            )
            if is_wrong:
                doubt = "" if found["conclusive"] else ", cannot tell"
                print(f"    {shape.__name__}, {spoiler}: {found['loops']}{doubt}", file=sys.stderr)
        return tally

    return work


def case_counts() -> None:
    """20 shapes, half with no loop, each clean and spoiled in five ways"""
    for count, stride in _STRIDES.items():
        print(f"  {count:,} rows", flush=True)
        tally = measure(Side(scored, count, stride), rounds=1, repeats=1)[0].answer
        if count >= 2000:
            target("share of wrong counts", tally["wrong"] / tally["clouds"], at_most=0.1)
        target("share of false loops", tally["false_alarms"] / tally["plain"], at_most=0.03)


def published(path: str, homology: int) -> Callable[[], list[int]]:
    import ductda

    def work() -> list[int]:
        found = ductda.summary(ductda.report(path, homology=homology))
        return [found[holes] for holes in ("loops", "voids")[:homology]]

    return work


def case_published() -> None:
    """data sets whose loops and voids are published"""
    for name, holes in {
        "points/tore3D_1307.off": [2, 1],
        "points/pointsCycloOctane.csv": [1, 2],
        "points/Kl.off": [2, 1],
        "cells/pallium.npy": [1],
    }.items():
        print(f"  {name}")
        [run] = measure(Side(published, reference_file(name), len(holes)), rounds=1, repeats=1)
        same_answer(run.answer, holes)
