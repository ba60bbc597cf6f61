"""The options that every command has. Each class's docstring is its heading in `--help`."""

from dataclasses import dataclass
from typing import Annotated, Any

from ductda.errors import InputError
from ductda.options import Choice, Count, Option, OutputFile, is_url

Size = str | int | None


@dataclass(frozen=True, kw_only=True)
class OutputOptions:
    """Where the result goes."""

    output: Annotated[
        OutputFile,
        Option(
            "Write the rows to a .parquet, .csv, .json or .jsonl file, or to a new folder/ of "
            "Parquet files; - pipes CSV.",
            "FILE",
            "-o",
        ),
    ] = None
    db: Annotated[Any, Option("Keep the results in this DuckDB database.", "FILE")] = None
    name: Annotated[str, Option("The schema of the database that holds them.", "NAME")] = "ductda"
    replace: Annotated[
        bool, Option("Allow dropping the stored results of another input in that schema.")
    ] = False
    fetch: Annotated[
        str | None,
        Option(
            "Return the rows as one table, as a reader of batches, or none of them.",
            Choice("HOW", ("table", "batches", "none")),
            python_only=True,
        ),
    ] = None
    quiet: Annotated[bool, Option("Print no progress and no summary.")] = False
    show_sql: Annotated[bool, Option("Print each query on standard error.")] = False


@dataclass(frozen=True, kw_only=True)
class RunOptions(OutputOptions):
    """Memory, cores and engine."""

    memory: Annotated[Size, Option("The most memory to use, such as 1GB.", "SIZE")] = None
    threads: Annotated[int | None, Option("The most cores to use.", Count(least=1))] = None
    temp_dir: Annotated[Any, Option("The folder for temporary files.", "DIR")] = None
    temp_limit: Annotated[Size, Option("The most disk for temporary files.", "SIZE")] = None
    engine: Annotated[
        str | None, Option("duckdb (the default) or spark.", Choice("ENGINE", ("duckdb", "spark")))
    ] = None
    master: Annotated[str | None, Option("The Spark master to run on.", "URL")] = None

    def __post_init__(self) -> None:
        if self.output is not None and self.fetch in ("table", "batches"):
            raise InputError("the rows go either to output= or to fetch=; leave one of them out")
        if self.engine == "spark":
            return
        if self.master is not None:
            raise InputError("--master is a Spark option; add --engine spark")
        if is_url(self.temp_dir) or is_url(self.output):
            raise InputError("only Spark writes to a URL; give a path, or add --engine spark")
