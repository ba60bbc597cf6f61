import gc
import importlib.util
import os
import signal
import subprocess
import sys
import sysconfig
from contextlib import ExitStack
from pathlib import Path

import pytest

from ductda.cli import main
from ductda.engine.database import Database
from ductda.engine.duck import DuckDBEngine
from ductda.engine.journal import Journal
from ductda.engine.spark import session as spark_session
from ductda.engine.spark.engine import SparkEngine


def pytest_configure():
    # A shell starts background jobs with Ctrl-C ignored, and the tests of it would never end.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_finish():
    # The libraries' objects stay to the end, so the collector need not visit them again and again.
    gc.freeze()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks the tests that use Spark, and sends them to one worker, which starts it once."""
    for item in items:
        if "needs_spark" in item.fixturenames:
            item.add_marker("spark")
            item.add_marker(pytest.mark.xdist_group("spark"))


@pytest.fixture(scope="session")
def reference():
    """The folder of public data sets with known answers."""
    folder = os.environ.get("DUCTDA_REFERENCE_DATA")
    if not folder:
        pytest.skip("set DUCTDA_REFERENCE_DATA to the folder of reference data")
    return Path(folder)


@pytest.fixture(scope="session")
def project():
    return Path(__file__).parent.parent


@pytest.fixture
def engine():
    """A DuckDB engine on a database in memory."""
    database = Database(None)
    with DuckDBEngine(database, Journal()) as opened:
        yield opened
    database.close()


@pytest.fixture
def cli(tmp_path, monkeypatch, capfd):
    """Runs the command line in this process, in `tmp_path`, and checks its exit status."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["ductda", *map(str, arguments)])
        capfd.readouterr()
        with pytest.raises(SystemExit) as exited:
            main()
        printed = capfd.readouterr()
        assert (exited.value.code or 0) == status, printed.err
        if status:
            assert len(printed.err.splitlines()) == 1, printed.err
        return printed

    return run


@pytest.fixture
def shell(tmp_path):
    """Runs SQL in the plain DuckDB shell, in `tmp_path`, and returns the finished process."""

    def run(sql, database=":memory:", *flags):
        program = Path(sysconfig.get_path("scripts")) / "duckdb"
        return subprocess.run(
            [program, "-bail", "-json", "-init", os.devnull, *flags, database],
            input=sql,
            cwd=tmp_path,
            capture_output=True,
            text=True,
            check=False,
        )

    return run


@pytest.fixture(scope="session")
def needs_spark():
    if missing := spark_session.missing_software():
        (pytest.fail if os.environ.get("DUCTDA_REQUIRE_SPARK") else pytest.skip)(missing)


@pytest.fixture(scope="session")
def spark(needs_spark, tmp_path_factory):
    """A session with two executor processes, which `engine="spark"` then finds and uses.

    DUCTDA_TEST_MASTER=local[2] gives a lighter one.
    """
    # The executors keep their logs in Spark's home, so they get one outside the installation.
    home = tmp_path_factory.mktemp("spark")
    for folder in ("bin", "jars", "python"):
        (home / folder).symlink_to(Path(importlib.util.find_spec("pyspark").origin).parent / folder)
    master = os.environ.get("DUCTDA_TEST_MASTER", "local-cluster[2,1,2048]")
    with ExitStack() as running:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("SPARK_HOME", str(home))
            patch.setenv("SPARK_SCALA_VERSION", "2.13")
            patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
            # Tiny jobs end before Java's optimising compiler would pay.
            patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
            options = spark_session.SessionOptions(master)
            session = running.enter_context(spark_session.opened(options, 4e9, home))
        yield session


@pytest.fixture
def spark_engine(spark, engine):
    with SparkEngine(spark, engine) as opened:
        yield opened


@pytest.fixture
def parity(spark):
    """`parity(ductda.edges, data, 0.5)` checks that both engines give the same types and rows, bit
    for bit and in any order. It returns Spark's result."""

    def check(command, *arguments, **options):
        expected = command(*arguments, **options)
        found = command(*arguments, **options, engine="spark")
        assert found.schema == expected.schema
        assert sorted(map(repr, found.to_pylist())) == sorted(map(repr, expected.to_pylist()))
        return found

    return check
