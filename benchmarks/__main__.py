"""Runs every `case_*` function of the `bench_*` modules, or those named; fails if a target does."""

import importlib
import pkgutil
import sys

import benchmarks
from benchmarks import harness


def main(wanted: list[str]) -> int:
    cases = {}
    for found in pkgutil.iter_modules(benchmarks.__path__):
        if found.name.startswith("bench_"):
            module = importlib.import_module(f"benchmarks.{found.name}")
            for name, case in vars(module).items():
                if name.startswith("case_"):
                    cases[found.name.removeprefix("bench_"), name.removeprefix("case_")] = case
    known = [".".join(key) for key in cases]
    if set(wanted) - {*known, *(subject for subject, _ in cases)}:
        sys.exit(f"the cases are: {' '.join(known)}")
    for (subject, name), case in cases.items():
        if not wanted or subject in wanted or f"{subject}.{name}" in wanted:
            print(f"\n{subject}.{name}: {case.__doc__}", flush=True)
            try:
                case()
            except harness.Skipped as reason:
                print(f"  skipped: {reason}")
    return 1 if harness.missed else 0


sys.exit(main(sys.argv[1:]))
