"""Keeps one empty database in memory from call to call, since opening one takes longer than a
small analysis does."""

import atexit
import os
from typing import Any, NamedTuple

import duckdb


class Idle(NamedTuple):
    connection: duckdb.DuckDBPyConnection
    settings: dict[str, Any]
    """As they are now, for those that have been read or set."""
    limits: dict[str, Any]
    """The settings that limit memory and threads, as they were before any run."""


# By process, since a fork inherits a database without its threads. Each use below is one atomic
# step, so no two threads get the same connection.
_idle: dict[int, Idle] = {}


def take() -> Idle:
    return _idle.pop(os.getpid(), None) or Idle(duckdb.connect(), {}, {})


def give_back(database: Idle) -> None:
    if _idle.setdefault(os.getpid(), database) is not database:
        database.connection.close()


@atexit.register
def close() -> None:
    if database := _idle.pop(os.getpid(), None):
        database.connection.close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=close)
