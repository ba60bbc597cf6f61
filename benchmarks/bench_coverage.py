"""Coverage of 100,000 sensors against their H1 barcode at the broadcast radius, which is 1."""

import math
from collections.abc import Callable

import numpy as np

from benchmarks.harness import Side, measure, target

_SENSORS = 100_000


def _field(count: int, neighbours: int, pond: float) -> tuple[np.ndarray, int]:
    """Posts around a square, then uniform sensors outside a central pond; and the posts' number."""
    side = math.sqrt(count * math.pi / neighbours)
    along = np.linspace(0, side, math.ceil(side / 0.8), endpoint=False)
    x = np.concatenate([along, 0 * along + side, side - along, 0 * along])
    posts = np.column_stack([x, np.roll(x, len(along))])
    inner = np.random.default_rng(0).uniform(0, side, (2 * count, 2))
    inner = inner[np.linalg.norm(inner - side / 2, axis=1) > pond]
    return np.concatenate([posts, inner])[:count], len(posts)


def ductda_coverage(neighbours: int, pond: float) -> Callable[[], list[int]]:
    import ductda

    def solve(points: np.ndarray, posts: int) -> list[int]:
        found = ductda.summary(ductda.coverage(points, range(posts), 1, 0.58))
        return [len(found["loops"]), len(found["gaps"]), found["needed"]]

    solve(*_field(500, neighbours, pond))  # Loads the kernels.
    field = _field(_SENSORS, neighbours, pond)
    return lambda: solve(*field)


def ductda_barcode(neighbours: int, pond: float) -> Callable[[], list[int]]:
    import ductda

    points, _ = _field(_SENSORS, neighbours, pond)
    ductda.barcode(points[:50])
    return lambda: ductda.summary(ductda.barcode(points, 1))["betti"]


def _against_barcode(neighbours: int, pond: float) -> None:
    sides = (Side(side, neighbours, pond) for side in (ductda_coverage, ductda_barcode))
    ours, barcode = measure(*sides, rounds=1, repeats=2)
    # With no sensor outside the fence every hole is in the way, but a loop may go around several.
    loops, holes = ours.answer[0], barcode.answer[1]
    if not 0.99 * holes <= loops <= holes:
        raise AssertionError(f"{loops} loops for {holes} holes")
    target("time ratio", ours.seconds / barcode.seconds, at_most=3)


def case_certified() -> None:
    """100,000 sensors with 60 neighbours each. The answer is loops, gaps and needed sensors."""
    _against_barcode(60, 0)


def case_one_gap() -> None:
    """The same with a pond of radius 2."""
    _against_barcode(60, 2)


def case_many_gaps() -> None:
    """100,000 sensors with 15 neighbours each."""
    _against_barcode(15, 0)
