"""The disk and the memory that a run has, against what it is forecast to need."""

import math
import shutil
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from ductda.options import format_size

# Work may take this share of what is free. Size estimates are good to a factor of two.
_SHARE = 0.5


@dataclass
class Needs:
    """Bytes for the tables of the phases, and for the result in each form that it may take."""

    tables: float = 0
    arrow: float = 0
    parquet: float = 0
    text: float = 0


@dataclass(frozen=True)
class Room:
    memory: float
    temp_folder: Path
    temp_limit: int | None
    database: Path | None
    output: Path | None
    collects: bool
    """Whether the result becomes one table in memory."""
    takes_rows: bool
    """Whether the result's rows go anywhere at all."""
    spark_free: int | None = None
    """The bytes free in Spark's work folder, through which every table and the result pass."""

    def disk_needed(self, needs: Needs) -> float:
        return needs.tables + max(self._output_bytes(needs), self._spark_result_bytes(needs))

    def excess(self, needs: Needs) -> str | None:
        """What would not fit, in words that follow a count; None if all fits."""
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
        if self.database:
            wanted.append((self.database.parent, needs.tables))
        elif self.spark_free is None and needs.tables > self.memory * _SHARE:
            if self.temp_limit is not None and needs.tables > self.memory + self.temp_limit:
                return (
                    f"which need {format_size(needs.tables)} of temporary files, more than "
                    f"--temp-limit ({format_size(self.temp_limit)})"
                )
            wanted.append((self.temp_folder, needs.tables))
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

    def _spark_result_bytes(self, needs: Needs) -> float:
        return needs.parquet if self.spark_free is not None and self.takes_rows else 0

    def _output_bytes(self, needs: Needs) -> float:
        if self.output is None:
            return 0
        return needs.parquet if self.output.suffix.lower() in (".parquet", "") else needs.text
