"""Parquet output that Spark's executors write. It appears whole or not at all."""

import os
import uuid
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from pathlib import Path

from ductda.engine.base import Query
from ductda.engine.spark.engine import SparkEngine, Written
from ductda.engine.spark.folder import url_of
from ductda.errors import Error, InputError
from ductda.io.output.rows import Output
from ductda.io.output.whole_file import WholeFile
from ductda.options import PathLike, is_folder_name, is_url


def is_for_executors(target: PathLike) -> bool:
    return is_url(target) or is_folder_name(target) or Path(target).suffix.lower() == ".parquet"


class ClusterOutput(Output):
    """One file, or a folder of parts. Only a file on this machine may replace an older one."""

    def __init__(self, target: PathLike, engine: SparkEngine) -> None:
        self._engine = engine
        self._is_folder = is_folder_name(target)
        self._staged: str | None = None
        if not self._is_folder and not is_url(target):
            super().__init__(target)
            return
        name = os.fspath(target)
        if not self._is_folder and not name.lower().endswith(".parquet"):
            raise InputError(f"cannot write {name}: a URL must end in .parquet, or in / for parts")
        WholeFile.__init__(self, name, None if is_url(name) else Path(name).expanduser().resolve())
        if self.path and not self.path.parent.is_dir():
            raise InputError(f"cannot write {name}: the folder {self.path.parent} does not exist")
        self._url = url_of(self.path or name).rstrip("/")
        self._check_is_new()

    def write(self, parts: Sequence[Query]) -> list[int]:
        """Returns the number of rows of each part."""
        engine = self._engine
        written = [engine.write(engine.frame(part)) for part in parts]
        if self._is_folder or self.path is None:
            parent, _, name = self._url.rpartition("/")
            self._staged = f"{parent}/.{name[:100]}.{uuid.uuid4().hex[:12]}"
            if self.path:
                self._staged = url_of(engine.local.database.scratch.partial_beside(self.path))
            engine.call(lambda: self._stage(written, str(self._staged)))
        else:
            self._partial = engine.local.database.scratch.partial_beside(self.path)
            engine.call(lambda: self._stage(written, url_of(str(self._partial))))
            with self._partial.open("rb+") as file:
                os.fsync(file.fileno())
            if self.path.exists():
                self._partial.chmod(self.path.stat().st_mode)
        return [part.rows for part in written]

    def reveal(self) -> None:
        super().reveal()
        if staged := self._staged:
            self._check_is_new()
            if not self._engine.call(lambda: self._engine.storage.rename(staged, self._url)):
                raise Error(f"cannot give {self.summary['output']} its name; check its permissions")
            self._staged = None

    def discard(self) -> None:
        super().discard()
        if staged := self._staged:
            with suppress(Error):
                self._engine.call(lambda: self._engine.storage.remove(staged))

    def _stage(self, written: list[Written], staged: str) -> None:
        engine, storage = self._engine, self._engine.storage
        files = [file for part in written for file in storage.parquet_files(part.folder)]
        if self._is_folder:
            storage.make_folder(staged)
            for number, file in enumerate(files):
                storage.move(file, f"{staged}/part-{number:06}.parquet")
            return
        if len(files) > 1:
            everything = reduce(lambda one, other: one.union(other), map(engine.read, written))
            merged = engine.write(everything.coalesce(1))
            files = storage.parquet_files(merged.folder)
        [file] = files
        storage.move(file, staged)

    def _check_is_new(self) -> None:
        if self._engine.call(lambda: self._engine.storage.exists(self._url)):
            raise InputError(f"{self.summary['output']} exists; remove it or choose another name")
