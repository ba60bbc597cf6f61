"""Times each side of a comparison in a process of its own, so that its peak memory is its own.

A side is a module-level function that prepares its input and returns the work to time. The work
returns a small answer, which both sides must agree on. Sides import what they need themselves:
GUDHI may be installed only for another Python, which has no ductda.
"""

import importlib
import importlib.util
import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
_missed: list[str] = []


class Skipped(Exception):
    """A peer or a data set is not there."""


@dataclass(frozen=True)
class Measured:
    seconds: float
    peak_gb: float
    answer: Any


class Side:
    def __init__(
        self,
        prepare: Callable[..., Callable[[], Any]],
        *arguments: Any,
        python: str = sys.executable,
    ) -> None:
        self.name = prepare.__name__
        call = json.dumps([prepare.__module__, prepare.__name__, arguments], default=str)
        self.command = [python, "-m", "benchmarks.harness", call]

    def run(self, repeats: int) -> Measured:
        done = subprocess.run([*self.command, str(repeats)], cwd=ROOT, stdout=subprocess.PIPE)
        if done.returncode:
            raise RuntimeError(f"{self.name} ended with status {done.returncode}")
        return Measured(*json.loads(done.stdout.splitlines()[-1]))


def measure(*sides: Side, rounds: int = 2, repeats: int = 3) -> list[Measured]:
    """The best time and the greatest peak of each side. They take turns, to share any noise."""
    turns = [[side.run(repeats) for side in sides] for _ in range(rounds)]
    best = []
    for side, runs in zip(sides, zip(*turns, strict=True), strict=True):
        seconds, peak = min(run.seconds for run in runs), max(run.peak_gb for run in runs)
        best.append(Measured(seconds, peak, runs[0].answer))
        print(f"  {side.name:<28}{seconds:8.2f} s {peak:7.2f} GB   {runs[0].answer}", flush=True)
    return best


def compare(ours: Side, peer: Side, *, at_most: float, **turns: int) -> tuple[Measured, Measured]:
    """Check that both give the same answer, and hold our time to a share of the peer's."""
    mine, theirs = measure(ours, peer, **turns)
    same_answer(mine.answer, theirs.answer)
    target("time ratio", mine.seconds / theirs.seconds, at_most=at_most)
    return mine, theirs


def same_answer(ours: Any, expected: Any) -> None:
    if ours != expected:
        raise AssertionError(f"the answers differ: {ours} and {expected}")


def target(what: str, value: float, *, at_most: float) -> None:
    met = value <= at_most
    figure = f"{what}: {value:.3g}, target at most {at_most}"
    print(f"  {figure}: {'met' if met else 'MISSED'}", flush=True)
    if not met:
        _missed.append(figure)


def run_cases(cases: Mapping[str, Callable[[], None]]) -> bool:
    """Run them all, whatever becomes of each, and list what went wrong. True if nothing did."""
    faults, skipped = [], []
    for name, case in cases.items():
        print(f"\n{name}: {case.__doc__}", flush=True)
        _missed.clear()
        try:
            case()
        except Skipped as reason:
            print(f"  skipped: {reason}")
            skipped.append(f"skipped {name}: {reason}")
        except Exception as error:
            print(f"  FAILED: {type(error).__name__}: {error}")
            faults.append(f"FAILED {name}: {type(error).__name__}: {error}")
        faults += [f"MISSED {name}: {figure}" for figure in _missed]
    ran = f"\nRan {len(cases) - len(skipped)} of {len(cases)} cases."
    print(ran, *skipped, *faults or ["No target was missed."], sep="\n")
    return not faults


def needs(*peers: str) -> None:
    """Skip the case unless these modules are installed."""
    if missing := [peer for peer in peers if not importlib.util.find_spec(peer)]:
        raise Skipped(f"needs {' and '.join(missing)}: pip install -e '.[bench]'")


def gudhi_python() -> str:
    """This Python or the system's, whichever has GUDHI; it has no wheel for Arm Linux."""
    for python in (sys.executable, "/usr/bin/python3"):
        check = [python, "-c", "import gudhi, scipy"]
        if Path(python).exists() and not subprocess.run(check, capture_output=True).returncode:
            return python
    raise Skipped("needs GUDHI: pip install gudhi, or Debian's python3-gudhi and python3-scipy")


def reference_file(name: str) -> Path:
    if "DUCTDA_REFERENCE_DATA" not in os.environ:
        raise Skipped("set DUCTDA_REFERENCE_DATA to the folder of reference data")
    return Path(os.environ["DUCTDA_REFERENCE_DATA"]).absolute() / name


def _run_side(call: str, repeats: str) -> None:
    module, function, arguments = json.loads(call)
    work = getattr(importlib.import_module(module), function)(*arguments)
    times = []
    for _ in range(int(repeats)):
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start)
    peak = max(
        resource.getrusage(who).ru_maxrss
        for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )
    print(
        json.dumps([min(times), peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024), answer])
    )


if __name__ == "__main__":
    # A new program starts with the peak memory of the one that ran it, but a fork starts afresh.
    if os.fork():
        sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
    _run_side(*sys.argv[1:])
