"""A workspace on the user's Spark session, which shows results as temporary views there."""

import atexit
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import pyarrow as pa

from ductda.engine.base import Query
from ductda.engine.database import Database
from ductda.engine.replacing import Record
from ductda.engine.spark.calls import one_line_failures, quiet_loggers
from ductda.engine.spark.engine import SparkEngine
from ductda.engine.spark.folder import Storage, read_folder, work_folder
from ductda.engine.spark.session import Session, check_shared_folder
from ductda.errors import InputError
from ductda.options import PathLike, is_url


class SessionViews:
    """The view `edges` of the analysis `ductda` is `ductda_edges`. Closing drops them all."""

    def __init__(self, session: Session, temp_dir: PathLike | None) -> None:
        if ".connect." in type(session).__module__:
            raise InputError("ductda needs a classic Spark session; this one is Spark Connect's")
        check_shared_folder(session.sparkContext.master, temp_dir)
        self.session = session
        self.temp_dir = temp_dir
        self.database = Database(None, None if is_url(temp_dir) else temp_dir)
        self._folder = work_folder(temp_dir, self.database.scratch.path)
        self._owners: dict[str, str] = {}
        self._records: dict[str, Record] = {}
        # Also keeps the files while the views exist, even if the workspace is let go.
        atexit.register(self.close)

    def close(self) -> None:
        atexit.unregister(self.close)
        with quiet_loggers(lambda: True):
            with suppress(Exception):  # The session may have been stopped.
                while self._owners:
                    self.session.catalog.dropTempView(self._owners.popitem()[0])
            with suppress(Exception):
                Storage(self.session).remove(self._folder)
        self.database.close()

    def sql(self, sql: str, parameters: Any) -> pa.Table:
        with quiet_loggers(lambda: True), one_line_failures("Spark failed"):
            return self.session.sql(sql, parameters).toArrow()

    def _check_free(self, name: str, view: str) -> None:
        if not isinstance(name, str) or not re.fullmatch(r"\w+", name, re.ASCII):
            raise InputError(f"on Spark, name must be letters, digits and _; got {name!r}")
        view = _view_name(name, view)
        if view not in self._owners and self.session.catalog.tableExists(view):
            raise InputError(
                f"{view} exists in the session and this workspace did not make it; "
                "choose another name"
            )

    def check_replaceable(
        self, name: str, views: Iterable[str], inputs: set[str], replace: bool
    ) -> None:
        for view in views:
            self._check_free(name, view)
        if not replace and (record := self._records.get(name.lower())):
            record.check_replaceable(name, inputs)

    def publish(
        self, engine: SparkEngine, name: str, views: Mapping[str, Query], summary: dict[str, Any]
    ) -> tuple[list[str], list[str]]:
        """Replaces the views of `name`, and returns the new ones and the dropped ones.

        The old files stay, as a DataFrame may still read them.
        """

        def kept(query: Query) -> Any:
            written = engine.write(engine.frame(query))
            folder = f"{self._folder}/{'-'.join(written.folder.split('/')[-2:])}"
            engine.storage.make_folder(self._folder)
            engine.storage.move(written.folder, folder)
            return read_folder(self.session, folder, written.schema)

        frames = engine.call(lambda: {_view_name(name, v): kept(q) for v, q in views.items()})
        earlier = [view for view, owner in self._owners.items() if owner == name.lower()]
        for view in earlier:
            self.session.catalog.dropTempView(view)
            del self._owners[view]
        for view, frame in frames.items():
            frame.createOrReplaceTempView(view)
            self._owners[view] = name.lower()
        inputs = frozenset(engine.journal.inputs)
        self._records[name.lower()] = Record(summary["command"], {}, inputs, summary.get("input"))
        return list(frames), sorted(set(earlier) - frames.keys())


def _view_name(name: str, view: str) -> str:
    return f"{name.lower()}_{view}"
