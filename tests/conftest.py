import os
from pathlib import Path

import pytest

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


@pytest.fixture
def engine():
    """A DuckDB engine on a database in memory."""
    database = Database(None)
    with DuckDBEngine(database, Journal()) as opened:
        yield opened
    database.close()
