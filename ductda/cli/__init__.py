"""The command line: parse, call the Python function, print."""

from ductda.cli.app import main

__all__ = ["main"]
