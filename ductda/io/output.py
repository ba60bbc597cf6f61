"""Where `-o` sends the rows. A file appears whole or not at all."""

import glob
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa

from ductda.engine.scratch import Scratch
from ductda.errors import InputError
from ductda.io.output_formats import WRITERS, ExactCsvWriter
from ductda.options import PathLike

STANDARD_OUTPUT = "-"


class Output:
    def __init__(self, target: PathLike) -> None:
        self.summary: dict[str, Any] = {"output": os.fspath(target)}
        self.path = None if target == STANDARD_OUTPUT else Path(target).expanduser().resolve()
        self._ending = Path(target).suffix.lower()
        self._partial: Path | None = None
        if self.path is None:
            return
        if self._ending not in WRITERS:
            raise InputError(f"cannot write {target}: its name must end in {', '.join(WRITERS)}")
        if self.path.is_dir():
            raise InputError(f"cannot write {target}: it is a folder")
        if not self.path.parent.is_dir():
            raise InputError(f"cannot write {target}: the folder {self.path.parent} does not exist")
        if not os.access(self.path if self.path.exists() else self.path.parent, os.W_OK):
            raise InputError(f"cannot write {target}: no permission")

    def check_is_not(self, source: object) -> None:
        """Refuse to replace `source`, if that is the path or a glob of an input."""
        if self.path is None or not self.path.exists() or not isinstance(source, str | os.PathLike):
            return
        pattern = os.path.expanduser(source)  # noqa: PTH111 (it need not be a valid path)
        pattern = pattern.removeprefix("file://")
        for match in (pattern, *glob.iglob(pattern, recursive=True)):  # noqa: PTH207
            if os.path.exists(match) and self.path.samefile(match):  # noqa: PTH110
                raise InputError(
                    f"the output {self.summary['output']} is also an input; choose another name"
                )

    @contextmanager
    def writing(
        self, schema: pa.Schema, scratch: Scratch
    ) -> Iterator[Callable[[pa.RecordBatch], int]]:
        """Yields a function that writes a batch and returns its length."""
        if self.path is None:
            sys.stdout.flush()
            with ExactCsvWriter(sys.stdout.buffer, schema, scratch) as writer:
                yield writer.write
            sys.stdout.buffer.flush()
            return
        self._partial = scratch.partial_beside(self.path)
        with self._partial.open("xb") as file:
            if self.path.exists():
                self._partial.chmod(self.path.stat().st_mode)
            with WRITERS[self._ending](file, schema, scratch) as writer:
                yield writer.write
            file.flush()
            os.fsync(file.fileno())
        self.summary.update(writer.summary)

    def reveal(self) -> None:
        if self._partial and self.path:
            self._partial.replace(self.path)

    def discard(self) -> None:
        if self._partial:
            self._partial.unlink(missing_ok=True)
