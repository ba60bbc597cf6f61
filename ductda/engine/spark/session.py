"""Finds the Spark session that is running, or starts one and stops it again."""

import importlib.util
import os
import re
import shutil
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from ductda.engine.spark.calls import one_line_failures, quiet_loggers
from ductda.errors import Error, InputError
from ductda.options import PathLike, format_size

Session = Any
"""A `pyspark.sql.SparkSession`."""

# Spark does not start with a heap much under half of this.
LEAST_MEMORY = 1_000_000_000
# The rest is for Java's own needs, for Python and for DuckDB.
_HEAP_SHARE = 0.5
_MASTER = re.compile(r"local(-cluster)?(\[.+\])?|yarn|(spark|k8s)://.+")
_ON_THIS_MACHINE = {
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.host": "127.0.0.1",
    "spark.ui.enabled": "false",
}


def is_spark(value: object, kind: str) -> bool:
    """Whether this is a `SparkSession` or a `DataFrame`, without importing pyspark."""
    return any(
        base.__name__ == kind and base.__module__.startswith("pyspark.sql")
        for base in type(value).__mro__
    )


def is_local(master: str) -> bool:
    return master.startswith("local")


def missing_software() -> str | None:
    """What to install before Spark can start, if anything."""
    if not all(map(importlib.util.find_spec, ("pyspark", "pandas"))):
        return "Spark needs the extra `spark`; run: pip install pyspark pandas"
    home = os.environ.get("JAVA_HOME")
    if not shutil.which("java", path=Path(home, "bin") if home else None):
        where = f"in JAVA_HOME ({home})" if home else "on the PATH"
        return f"Spark needs Java, and there is none {where}; install Java 17 or 21"
    return None


def check_shared_folder(master: str, temp_dir: object) -> None:
    if temp_dir is None and not is_local(master):
        raise InputError(
            f"the executors of {master} need a folder that they all reach; "
            "give --temp-dir a URL such as hdfs:///tmp, or a shared mount"
        )


class SessionOptions(NamedTuple):
    master: str | None = None
    threads: int | None = None
    temp_dir: PathLike | None = None


@contextmanager
def opened(options: SessionOptions, memory: float, scratch: Path) -> Iterator[Session]:
    """The session of this process if there is one, which then stays the user's."""
    if options.master is not None:
        if not _MASTER.fullmatch(options.master):
            raise InputError(
                "master must be local, local[N], yarn, or a spark:// or k8s:// URL; "
                f"got {options.master!r}"
            )
        check_shared_folder(options.master, options.temp_dir)
    context = getattr(sys.modules.get("pyspark"), "SparkContext", None)
    if context is None or context._active_spark_context is None:
        with _started(options, memory, scratch) as session:
            yield session
        return
    from pyspark.sql import SparkSession

    session = SparkSession.getActiveSession() or SparkSession.builder.getOrCreate()
    if options.master not in (None, running := session.sparkContext.master):
        raise InputError(f"this process has a Spark session on {running}; leave out master")
    check_shared_folder(running, options.temp_dir)
    yield session


@contextmanager
def _started(options: SessionOptions, memory: float, scratch: Path) -> Iterator[Session]:
    if missing := missing_software():
        raise InputError(missing)
    if memory < LEAST_MEMORY:
        raise InputError(f"on Spark, memory must be at least {format_size(LEAST_MEMORY)}")
    from pyspark import SparkConf, SparkContext
    from pyspark.sql import SparkSession

    with ExitStack() as started:
        started.enter_context(quiet_loggers(lambda: True))
        if threading.current_thread() is threading.main_thread():  # pyspark sets its own handler.
            restore = started.enter_context(ExitStack())
            restore.callback(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
        # Under spark-submit Java runs already, and has been told the master.
        submitted = "PYSPARK_GATEWAY_PORT" in os.environ
        master = options.master or (None if submitted else f"local[{options.threads or '*'}]")
        with one_line_failures("Spark did not start"):
            if SparkContext._gateway is None and not submitted:
                started.enter_context(_java(master, memory, scratch))
            SparkContext._ensure_initialized()
            conf = SparkConf().setIfMissing("spark.app.name", "ductda")
            master = master or conf.get("spark.master")
            check_shared_folder(master, options.temp_dir)
            if is_local(master):
                conf.setAll([*_ON_THIS_MACHINE.items(), ("spark.local.dir", str(scratch))])
            elif options.threads:
                conf.set("spark.cores.max", options.threads)
            context = SparkContext(master, conf=conf)
            started.callback(_stop, context)
            if is_local(master):
                context.pythonExec = sys.executable
            session = SparkSession(context)
        if threading.current_thread() is threading.main_thread():
            restore.close()
        yield session


def _stop(context: Any) -> None:
    with suppress(Exception):  # Java may have died, and that has been reported.
        context.stop()


@contextmanager
def _java(master: str | None, memory: float, scratch: Path) -> Iterator[None]:
    """A Java process that writes its log and its stray files in `scratch`."""
    from pyspark import SparkConf, SparkContext
    from pyspark.errors import PySparkRuntimeError
    from pyspark.java_gateway import launch_gateway

    conf = SparkConf(loadDefaults=False).setMaster(master).setAppName("ductda")
    conf.set("spark.driver.memory", f"{int(memory * _HEAP_SHARE) >> 20}m")
    # A sum over n coordinates nests n deep.
    conf.set("spark.driver.defaultJavaOptions", "-Xss64m -XX:-UsePerfData -Djava.io.tmpdir=.")
    log = scratch / "spark.log"
    with log.open("wb") as file:
        try:
            gateway = launch_gateway(conf, {"stdout": file, "stderr": file, "cwd": scratch})
        except PySparkRuntimeError as error:
            lines = log.read_text(errors="replace").splitlines()
            reason = next((line for line in reversed(lines) if line[:1].strip()), "no message")
            raise Error(f"Spark did not start ({reason}); it needs Java 17 or 21") from error
    try:
        SparkContext._ensure_initialized(gateway=gateway)
        yield
    finally:
        SparkContext._gateway = SparkContext._jvm = SparkContext._active_spark_context = None
        gateway.shutdown()
        gateway.proc.kill()
        gateway.proc.communicate()
