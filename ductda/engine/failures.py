"""DuckDB's and the system's failures, as errors that tell the user what to do."""

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from ductda.errors import Error, InputError, LimitError

_DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_DISK_FULL_TEXTS = ("No space left on device", "Disk quota exceeded", "File too large")
# The last is Python's own, which DuckDB wraps if it comes while DuckDB is calling Python.
_INTERRUPTED = re.compile("Query interrupted|INTERRUPT Error|: KeyboardInterrupt:")
_USERS_FAULT = (
    duckdb.ProgrammingError,
    duckdb.DataError,
    duckdb.IntegrityError,
    duckdb.NotSupportedError,
    duckdb.IOException,
)


def first_line(error: BaseException) -> str:
    """DuckDB's message without the query excerpt and advice that follow it."""
    line = " ".join(str(error).split("\n\n")[0].split())
    return line.rpartition("while executing the UDF: InputError: ")[2]


@contextmanager
def explained_failures() -> Iterator[None]:
    """Turn interrupts and lack of memory or disk into what users are told to expect.

    It goes by the text, because a failure inside an Arrow stream arrives as a plain OSError.
    """
    try:
        yield
    except BrokenPipeError:  # No failure: whoever reads the output has all they want.
        raise
    except (duckdb.Error, OSError, RuntimeError, MemoryError) as error:
        text = str(error)
        if _INTERRUPTED.search(text):
            raise KeyboardInterrupt from None
        if "max_temp_directory_size" in text:
            raise LimitError(
                "the temporary files reached their cap; raise --temp-limit or --memory, "
                "or choose a --temp-dir on a larger disk"
            ) from error
        if getattr(error, "errno", None) in _DISK_FULL or any(t in text for t in _DISK_FULL_TEXTS):
            raise LimitError(
                f"the disk is full; free some space and run again ({first_line(error)})"
            ) from error
        if isinstance(error, MemoryError) or "Out of Memory Error" in text:
            raise LimitError("ran out of memory; raise --memory or lower --threads") from error
        if needed := re.search(r'Install it first using "INSTALL (\w+)"', text):
            raise InputError(
                f"this needs DuckDB's extension {needed[1]}, and ductda downloads nothing by "
                f'itself; install it once with: ductda query "INSTALL {needed[1]}"'
            ) from error
        if isinstance(error, duckdb.Error | OSError):
            raise Error(first_line(error)) from error
        raise


@contextmanager
def blamed_on_input(subject: str) -> Iterator[None]:
    """Around SQL or files that the user supplied: DuckDB's complaint is then about `subject`."""
    try:
        with explained_failures():
            yield
    except Error as error:
        # An OSError is one of DuckDB's own, met while streaming.
        if type(error) is Error and isinstance(error.__cause__, (*_USERS_FAULT, OSError)):
            raise InputError(f"{subject}: {error}") from error.__cause__
        raise
