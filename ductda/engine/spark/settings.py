"""The settings under which Spark gives DuckDB's rows, and keeps all its cores busy."""

import math

from ductda.engine.spark.session import Session

_FOR_MEANING = {
    "spark.sql.ansi.enabled": "true",  # An overflow raises.
    "spark.sql.ansi.doubleQuotedIdentifiers": "true",  # "x" in --where is a column, not text.
    "spark.sql.ansi.enforceReservedKeywords": "false",
    "spark.sql.caseSensitive": "false",
    "spark.sql.parser.escapedStringLiterals": "false",
    "spark.sql.variable.substitute": "false",  # ${...} in a name stays as it is.
    "spark.sql.files.ignoreCorruptFiles": "false",
    "spark.sql.files.ignoreMissingFiles": "false",
    "spark.sql.sources.partitionColumnTypeInference.enabled": "false",
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
    "spark.sql.parquet.datetimeRebaseModeInWrite": "CORRECTED",
}
_UNLESS_SET = {
    # A broadcast goes through the driver. Before a shuffle Spark knows only the compressed size.
    "spark.sql.autoBroadcastJoinThreshold": "1m",
    "spark.sql.adaptive.autoBroadcastJoinThreshold": "10m",
    # Our joins make far more than they read, so a little input is enough for a task.
    "spark.sql.adaptive.coalescePartitions.minPartitionSize": "4k",
    "spark.sql.adaptive.advisoryPartitionSizeInBytes": "16m",
    "spark.sql.files.maxPartitionBytes": "32m",
}
_PARTITIONS = "spark.sql.shuffle.partitions"
_FEWEST_ROWS_PER_TASK = 1000
_ROWS_PER_PARTITION = 100_000
_MOST_PARTITIONS = 20_000


class Settings:
    """Holds a copy of the user's session: it has their settings and views, and changes neither."""

    def __init__(self, users: Session) -> None:
        self.session = type(users)(users.sparkContext, users._jsparkSession.cloneSession())
        conf = self.session.conf
        for key, value in _FOR_MEANING.items():
            if conf.get(key) != value:  # Setting a deprecated one, even to its default, warns.
                conf.set(key, value)
        for key, value in _UNLESS_SET.items():
            if conf.get(key, None) is None:
                conf.set(key, value)
        self._chooses_partitions = conf.get(_PARTITIONS, None) is None

    def tasks_for(self, rows: int) -> int:
        """Among how many cores it pays to share these rows."""
        cores: int = self.session.sparkContext.defaultParallelism
        return max(1, min(cores, rows // _FEWEST_ROWS_PER_TASK))

    def expect(self, rows: int) -> None:
        """Size the shuffles of a query. Spark's fixed 200 are slow for few rows, few for many."""
        if self._chooses_partitions:
            wanted = max(2 * self.tasks_for(rows) - 1, math.ceil(rows / _ROWS_PER_PARTITION))
            self.session.conf.set(_PARTITIONS, min(wanted, _MOST_PARTITIONS))
