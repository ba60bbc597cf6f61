"""Calls into Spark that Ctrl-C can cancel, and whose failures fit on one line."""

import logging
import re
import threading
import time
import uuid
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, TypeVar

import ductda.errors as errors

Result = TypeVar("Result")

# py4j logs to the root logger too. pyspark logs each failed query as JSON, with Java's stack.
_NOISY_LOGGERS = (
    "",
    "py4j.clientserver",
    "py4j.java_gateway",
    "SQLQueryContextLogger",
    "DataFrameQueryContextLogger",
)
_SECONDS_TO_STOP = 10
_LONGEST_MESSAGE = 400
# The classes of SQLSTATE for bad data, a bad query and a file that cannot be read.
_REJECTED_STATES = re.compile(r"SQLSTATE: (22|42|KD)")


class Rejected(OSError):
    """Spark's complaint about a query or a file, which `blamed_on_input` may pin on the user's."""


class Caller:
    """Makes calls in a thread of its own, so that its jobs are a group apart from the user's."""

    def __init__(self, context: Any) -> None:
        self._context = context
        self._group = f"ductda-{uuid.uuid4().hex}"
        self._pool = ThreadPoolExecutor(1)
        self._thread = self._pool.submit(threading.current_thread).result()
        self._cleanup = ExitStack()
        self._cleanup.enter_context(quiet_loggers(self._is_own_thread))
        self._cleanup.callback(self._pool.shutdown, wait=False)

    def close(self) -> None:
        self._cleanup.close()

    def __call__(self, function: Callable[[], Result]) -> Result:
        if self._is_own_thread():
            return function()
        future = self._pool.submit(self._call, function)
        try:
            while wait([future], 0.2).not_done:  # The timeout lets Windows deliver Ctrl-C too.
                pass
            return future.result()
        except KeyboardInterrupt:
            with suppress(Exception):
                self._context._jsc.sc().cancelJobGroupAndFutureJobs(self._group)
            wait([future], _SECONDS_TO_STOP)
            raise

    def await_tasks(self) -> None:
        """The tasks of a failed or cancelled job go on writing for a moment."""
        deadline = time.monotonic() + _SECONDS_TO_STOP
        with suppress(Exception):
            tracker = self._context.statusTracker()
            last_jobs = sorted(tracker.getJobIdsForGroup(self._group))[-5:]
            stages = [stage for job in last_jobs for stage in tracker.getJobInfo(job).stageIds]
            while time.monotonic() < deadline and any(
                info and info.numActiveTasks for info in map(tracker.getStageInfo, stages)
            ):
                time.sleep(0.05)

    def _is_own_thread(self) -> bool:
        return threading.current_thread() is self._thread

    def _call(self, function: Callable[[], Result]) -> Result:
        with one_line_failures("Spark failed"):
            self._context.setJobGroup(self._group, "ductda", interruptOnCancel=True)
            return function()


@contextmanager
def quiet_loggers(applies: Callable[[], bool]) -> Iterator[None]:
    from pyspark.logger import PySparkLogger

    def passes(record: logging.LogRecord) -> bool:
        return not (applies() and ("py4j" in record.pathname or "Context" in record.name))

    with ExitStack() as filtered:
        for name in _NOISY_LOGGERS:
            logger = PySparkLogger.getLogger(name) if "Context" in name else logging.getLogger(name)
            logger.addFilter(passes)
            filtered.callback(logger.removeFilter, passes)
        yield


@contextmanager
def one_line_failures(subject: str) -> Iterator[None]:
    from py4j.protocol import Py4JError, Py4JJavaError
    from pyspark.errors import PySparkException

    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")
            yield
    except (Py4JJavaError, PySparkException) as error:
        raise _explained(subject, error) from error
    except (Py4JError, ConnectionError) as error:
        raise errors.Error(
            f"{subject}: its Java process has ended, perhaps for lack of memory"
        ) from error


def _explained(subject: str, error: Exception) -> Exception:
    from pyspark.errors import PythonException

    text = str(error)
    if ours := re.search(r"^\s*ductda\.errors\.(\w+): (.*)", text, re.MULTILINE):
        return getattr(errors, ours[1])(ours[2])  # type: ignore[no-any-return]
    if re.search(r"OutOfMemoryError|UNABLE_TO_ACQUIRE_MEMORY", text):
        return errors.LimitError(
            "Spark ran out of memory; raise --memory, or on a cluster spark.executor.memory"
        )
    if full := re.search(r"No space left on device|Disk quota exceeded|QuotaExceeded", text):
        return errors.LimitError(f"a disk of Spark's is full ({full[0]}); free some space")
    if isinstance(error, PythonException):
        raised = re.findall(r"^\s*([\w.]+(?:Error|Exception)\b.*)", text, re.MULTILINE)
        return errors.Error(
            f"{subject} in Python on an executor: {(raised or ['no message'])[-1]}; "
            "each executor needs the same Python and ductda as this machine"
        )
    lines = text.strip().splitlines() or [type(error).__name__]
    # py4j's first line only names the method that was called.
    line = lines[1] if lines[0].startswith("An error occurred while") and lines[1:] else lines[0]
    line = re.sub(r"(: )?(\w+\.)+\w*(Exception|Error): |\[[A-Z_.]+\] |\s*SQLSTATE.*", "", line)
    line = line[:_LONGEST_MESSAGE].rstrip(". ")
    return Rejected(line) if _REJECTED_STATES.search(text) else errors.Error(f"{subject}: {line}")
