"""The one way to call a kernel, and the one way to refuse work that would not fit."""

import math
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from ductda.engine.database import Database
from ductda.errors import LimitError
from ductda.kernels.job import Job
from ductda.options import format_size
from ductda.runtime.memory import MemoryPlan

# Work may take this share of what is free. Size estimates are good to a factor of two.
_SHARE = 0.5
_COMPILER_BYTES = 150_000_000

Value = TypeVar("Value")


@dataclass
class Needs:
    """Bytes for a kernel, for the tables of the phases, and for the result in each of its forms."""

    kernel: float = 0
    tables: float = 0
    arrow: float = 0
    parquet: float = 0
    text: float = 0


def refusal(work: str, excess: str, advice: str) -> LimitError:
    return LimitError(f"refused: {work}, {excess}. Try {advice}")


@dataclass(frozen=True)
class Resources:
    """The cores, memory and disk of one run. The defaults set no limit."""

    threads: int = 1
    quiet: bool = False
    memory: float = math.inf
    kernel_memory: float = math.inf
    """The bytes that a kernel and its input may take."""
    plan: MemoryPlan | None = None
    database: Database | None = None
    """Gives up memory while a kernel runs."""
    temp_limit: int | None = None
    stored_in: Path | None = None
    output: Path | None = None
    collects: bool = False
    """Whether the result becomes one table in memory."""
    takes_rows: bool = False
    """Whether the result's rows go anywhere at all."""
    spark_free: int | None = None
    """The bytes free in Spark's work folder, through which every table and the result pass."""

    def compute(
        self,
        work: Callable[[Job], Value],
        advice: str = "more --memory",
        *,
        held: float = 0,
        threads: int | None = None,
    ) -> Value:
        """Run a kernel, so that Ctrl-C stops it and its arrays fit beside the `held` bytes."""
        memory = max(0, self.kernel_memory - held)
        job = Job(threads=threads or self.threads, memory=memory, advice=advice, quiet=self.quiet)
        with self._duckdb_held_to(self.plan.duckdb_beside_kernel if self.plan else 0):
            return job.run(lambda: work(job))

    @property
    def detached(self) -> "Resources":
        """For a kernel that must leave DuckDB alone: a small one, or one that a query calls.

        It can be pickled, and so sent to Spark's executors.
        """
        return replace(self, database=None)

    @contextmanager
    def beside_queries(self, kernel_bytes: float = 0) -> Iterator["Resources"]:
        """Sets memory aside while queries run, and yields the resources for `map_parts`."""
        memory = self.plan.duckdb if self.plan else 0
        with self._duckdb_held_to(max(memory / 3, memory - kernel_bytes - _COMPILER_BYTES)):
            yield self.detached

    def require(self, needs: Needs, work: str, advice: str) -> None:
        """Refuse `work`, such as `5,000 edges`, unless what it needs fits."""
        if excess := self.excess(needs):
            raise refusal(work, excess, advice)

    def disk_needed(self, needs: Needs) -> float:
        return needs.tables + max(self._output_bytes(needs), self._spark_result_bytes(needs))

    def excess(self, needs: Needs) -> str | None:
        """What would not fit, in words that follow a count; None if all fits."""
        if needs.kernel > self.kernel_memory:
            # The whole run: the kernel, and in proportion what DuckDB keeps beside it.
            whole = format_size(needs.kernel * self.memory / self.kernel_memory)
            return f"which need {whole} of memory, more than --memory ({format_size(self.memory)})"
        if self.collects and needs.arrow > self.memory * _SHARE:
            return (
                f"which need {format_size(needs.arrow)} as a table, more than half the memory of "
                f'{format_size(self.memory)}, unless streamed with fetch="batches" or output='
            )
        if self.spark_free is not None:
            size = needs.tables + self._spark_result_bytes(needs)
            room = min(self.spark_free * _SHARE, self.temp_limit or math.inf)
            if size > room:
                return (
                    f"which need {format_size(size)} in Spark's work folder, more than the "
                    f"{format_size(room)} that its disk and --temp-limit allow"
                )
        wanted: list[tuple[Path, float]] = []
        if self.output:
            wanted.append((self.output.parent, self._output_bytes(needs)))
        if self.stored_in:
            wanted.append((self.stored_in.parent, needs.tables))
        elif self.database and self.spark_free is None and needs.tables > self.memory * _SHARE:
            if self.temp_limit is not None and needs.tables > self.memory + self.temp_limit:
                return (
                    f"which need {format_size(needs.tables)} of temporary files, more than "
                    f"--temp-limit ({format_size(self.temp_limit)})"
                )
            wanted.append((self.database.scratch.path.parent, needs.tables))
        by_device: dict[int, float] = defaultdict(float)
        for folder, size in wanted:
            by_device[device := folder.stat().st_dev] += size
            free = shutil.disk_usage(folder).free
            if by_device[device] > free * _SHARE:
                return (
                    f"which need {format_size(by_device[device])} of disk, more than half of the "
                    f"{format_size(free)} free in {folder}"
                )
        return None

    def _duckdb_held_to(self, size: float) -> AbstractContextManager[None]:
        """DuckDB moves the tables that exceed this to disk."""
        if self.database is None:
            return nullcontext()
        return self.database.settings(memory_limit=f"{int(size)}B")

    def _spark_result_bytes(self, needs: Needs) -> float:
        return needs.parquet if self.spark_free is not None and self.takes_rows else 0

    def _output_bytes(self, needs: Needs) -> float:
        if self.output is None:
            return 0
        return needs.parquet if self.output.suffix.lower() in (".parquet", "") else needs.text
