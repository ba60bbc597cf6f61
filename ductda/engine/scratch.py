"""The folder for temporary files, and clearing away those of processes that were killed."""

import shutil
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from ductda.errors import InputError
from ductda.options import PathLike

_PREFIX = "ductda-scratch-"
# The lock dies with its process, so a folder whose lock is free has no owner.
_LOCK = "owner.lock"
# Lists the unfinished files that had to be written elsewhere, beside their targets.
_PARTIAL_FILES = "partial-files"


class Scratch:
    def __init__(self, parent: PathLike | None) -> None:
        try:
            if parent is not None:
                parent = Path(parent).expanduser()
                parent.mkdir(parents=True, exist_ok=True)
            self.path = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent)).resolve()
        except OSError as error:
            raise InputError(
                f"cannot make temporary files in {parent or tempfile.gettempdir()}: "
                f"{error.strerror}; choose another --temp-dir"
            ) from error
        lock = FileLock(self.path / _LOCK, thread_local=False)
        lock.acquire()
        self.close = weakref.finalize(self, _remove, self.path, lock)
        # Made after the lock is held: no one clears a folder that is still being set up.
        (self.path / _PARTIAL_FILES).touch()

    def clear_abandoned(self) -> None:
        for listing in self.path.parent.glob(f"{_PREFIX}*/{_PARTIAL_FILES}"):
            _remove_if_abandoned(listing.parent, owner=self.path.stat().st_uid)

    def partial_beside(self, target: Path) -> Path:
        """A name to write `target` under until it is whole; removed with this folder."""
        partial = target.absolute().with_name(f".{target.name[:100]}.{self.path.name}")
        with (self.path / _PARTIAL_FILES).open("ab") as listing:
            listing.write(bytes(partial) + b"\0")
        return partial


def _remove_if_abandoned(folder: Path, owner: int) -> None:
    with suppress(OSError):  # Includes the lock's time-out, when the owner is alive.
        if folder.lstat().st_uid == owner:
            lock = FileLock(folder / _LOCK)
            lock.acquire(blocking=False)
            _remove(folder, lock)


def _remove(folder: Path, lock: FileLock) -> None:
    with suppress(OSError):
        for name in (folder / _PARTIAL_FILES).read_text(errors="surrogateescape").split("\0"):
            if name.endswith(folder.name):
                shutil.rmtree(name, ignore_errors=True)  # Spark writes folders.
                Path(name).unlink(missing_ok=True)
    lock.release()
    shutil.rmtree(folder, ignore_errors=True)
