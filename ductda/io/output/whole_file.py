"""A file that appears whole or not at all, and never in place of an input."""

import glob
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from ductda.engine.scratch import Scratch
from ductda.errors import InputError
from ductda.options import PathLike, is_folder_name, is_url


def writable_path(target: PathLike) -> Path:
    """Refuses at once, before any work, a file that could not be written."""
    if not isinstance(target, str | os.PathLike) or target == "-" or is_url(target):
        raise InputError(f"cannot write {target!r}: give the path of a file on this machine")
    path = Path(target).expanduser().resolve()
    if is_folder_name(target) or (path.exists() and not path.is_file()):
        raise InputError(f"cannot write {target}: name a file, not a folder or a device")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {target}: the folder {path.parent} does not exist")
    if not all(os.access(place, os.W_OK) for place in (path, path.parent) if place.exists()):
        raise InputError(f"cannot write {target}: no permission")
    return path


class WholeFile:
    """Written under another name until `reveal`. `path` is None if it is no file here."""

    def __init__(self, target: PathLike, path: Path | None) -> None:
        self.summary: dict[str, Any] = {"output": os.fspath(target)}
        self.name, self.path = os.fspath(target), path
        self._partial: Path | None = None

    def check_is_not(self, source: object) -> None:
        """Refuse to replace `source`, if that is the path, the folder or a glob of an input."""
        if self.path is None or not self.path.exists() or not isinstance(source, str | os.PathLike):
            return
        pattern = os.path.expanduser(source).removeprefix("file://")  # noqa: PTH111
        parts = os.path.join(glob.escape(pattern), "**", "*.parquet")  # noqa: PTH118
        matches = [m for p in (pattern, parts) if pattern for m in glob.iglob(p, recursive=True)]  # noqa: PTH207
        if any(os.path.exists(m) and self.path.samefile(m) for m in (pattern, *matches)):  # noqa: PTH110
            raise InputError(
                f"the output {self.summary['output']} is also an input; choose another name"
            )

    @contextmanager
    def opened(self, scratch: Scratch) -> Iterator[BinaryIO]:
        assert self.path is not None
        self._partial = scratch.partial_beside(self.path)
        with self._partial.open("xb") as file:
            if self.path.exists():
                self._partial.chmod(self.path.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())

    def reveal(self) -> None:
        if self._partial and self.path:
            self._partial.replace(self.path)

    def discard(self) -> None:
        if self._partial:
            self._partial.unlink(missing_ok=True)
