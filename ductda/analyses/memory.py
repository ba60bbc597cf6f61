"""How a run divides its memory between DuckDB, Spark, kernels and the result."""

import os

from ductda.errors import InputError
from ductda.options import RunOptions, format_size, parse_size

_LEAST = 100_000_000
_PER_THREAD = 125_000_000
# DuckDB gets this share; the rest is for what it and Python allocate unaccounted. Its own default
# limit is the same share of the machine.
_DUCKDB_SHARE = 0.8
# Beside Spark's Java process, Python gets this share.
_SHARE_BESIDE_SPARK = 0.25
# While a kernel runs, it gets the first share, and DuckDB keeps the second.
_KERNEL_SHARE, _SHARE_BESIDE_KERNEL = 0.7, 0.15


class MemoryPlan:
    """Sizes are bytes. Without a limit from the user, those for DuckDB are None."""

    def __init__(self, options: RunOptions, *, collects: bool) -> None:
        self._limit = parse_size("memory", options.memory)
        self._in_python: float | None = None
        self.threads = options.threads
        self.duckdb: int | None = None
        self.duckdb_beside_kernel: int | None = None
        if self._limit is None:
            return
        if self._limit < _LEAST:
            raise InputError(f"memory must be at least {format_size(_LEAST)}")
        ours = self._in_python = self._limit * (
            _SHARE_BESIDE_SPARK if options.engine == "spark" else 1
        )
        self.threads = min(self.threads or os.cpu_count() or 1, max(1, int(ours // _PER_THREAD)))
        # A result that becomes one table may take half.
        self.duckdb = int(ours * _DUCKDB_SHARE / (2 if collects else 1))
        self.duckdb_beside_kernel = int(ours * _SHARE_BESIDE_KERNEL)

    def total(self, duckdb_default: int) -> float:
        return self._limit or duckdb_default / _DUCKDB_SHARE

    def for_kernel(self, total: float) -> int:
        return int((self._in_python or total) * _KERNEL_SHARE)
