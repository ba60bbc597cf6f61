"""Topological data analysis as SQL on DuckDB."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ductda.api import *  # noqa: F403
else:
    # Loaded on first use, so that the command line can answer Ctrl-C while the libraries load.
    def __getattr__(name: str) -> Any:
        if name == "sklearn":  # Needs an extra, and so is not part of the api module.
            return import_module("ductda.sklearn")
        api = import_module("ductda.api")
        if name not in vars(api):
            raise AttributeError(f"module 'ductda' has no attribute {name!r}")
        return vars(api)[name]

    def __dir__() -> list[str]:
        return [*import_module("ductda.api").__all__]
