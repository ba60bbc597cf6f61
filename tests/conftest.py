import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from ductda.cli import main
from ductda.engine.database import Database
from ductda.engine.duck import DuckDBEngine
from ductda.engine.journal import Journal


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

    def run(sql, database=":memory:"):
        program = Path(sysconfig.get_path("scripts")) / "duckdb"
        return subprocess.run(
            [program, "-bail", "-json", "-init", os.devnull, database],
            input=sql,
            cwd=tmp_path,
            capture_output=True,
            text=True,
            check=False,
        )

    return run
