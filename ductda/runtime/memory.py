"""How a run divides its memory between DuckDB, Spark, kernels and the result."""

from ductda.engine.database import Database
from ductda.errors import InputError
from ductda.kernels.job import usable_cores
from ductda.options import format_size, parse_size
from ductda.runtime.options import RunOptions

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
    """Sizes are bytes.

    An option that is left out takes the limit of the container, the batch job or the machine.
    DuckDB has found those already, or has been given others on the user's own connection.
    """

    def __init__(self, options: RunOptions, database: Database, *, collects: bool) -> None:
        given = parse_size("memory", options.memory)
        if given is not None and given < _LEAST:
            raise InputError(f"memory must be at least {format_size(_LEAST)}")
        usual_memory, usual_threads = database.usual_limits()
        self.total = given or int(usual_memory / _DUCKDB_SHARE)
        ours = self.total * (_SHARE_BESIDE_SPARK if options.engine == "spark" else 1)
        threads = options.threads or min(usual_threads, usable_cores())
        self.threads: int = min(threads, max(1, int(ours // _PER_THREAD)))
        # A result that becomes one table may take half.
        self.duckdb = int(ours * _DUCKDB_SHARE / (2 if collects else 1))
        self.kernel = int(ours * _KERNEL_SHARE)
        self.duckdb_beside_kernel = int(ours * _SHARE_BESIDE_KERNEL)
