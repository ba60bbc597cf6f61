"""Topological data analysis as SQL on DuckDB."""

from ductda.analyses.query import macros, query
from ductda.analyses.rips.commands import edges, rips
from ductda.analyses.run import summary
from ductda.errors import Error, InputError, LimitError
from ductda.version import __version__
from ductda.workspace import Workspace, connect

__all__ = [
    "Error",
    "InputError",
    "LimitError",
    "Workspace",
    "__version__",
    "connect",
    "edges",
    "macros",
    "query",
    "rips",
    "summary",
]
