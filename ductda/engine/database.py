"""A DuckDB connection with its temporary folder and its limits."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

import duckdb

from ductda.engine import idle, sqlfiles
from ductda.engine.failures import first_line
from ductda.engine.scratch import Scratch
from ductda.errors import InputError
from ductda.options import PathLike

# Files in this format also open in DuckDB 1.4 and later.
_STORAGE_VERSION = "v1.4.0"
# By default temporary files may not take the last fifth of the free disk.
_TEMP_SHARE_OF_FREE_DISK = 0.8
# As DuckDB words it on Linux and macOS, and on Windows, whose own part may be translated.
_LOCKED = re.compile("Could not set lock|File is already open in|used by another process")
_NO_DOWNLOADS = "autoinstall_known_extensions"
_ENDINGS = (".duckdb", ".ddb", ".db")
_LIMITS = ["memory_limit", "threads"]
_IN_MEMORY = ("memory", None, False, 1)


class Database:
    """Opens `target`: a file, nothing for memory alone, or a connection that stays the user's.

    A file that another program is reading is shared with it, and can then only be read.

    A `private` database is in memory and runs only ductda's SQL. Its settings are therefore
    remembered and not read, and it may have served an earlier run.
    """

    def __init__(
        self,
        target: PathLike | duckdb.DuckDBPyConnection | None,
        temp_dir: PathLike | None = None,
        *,
        private: bool = False,
    ) -> None:
        with ExitStack() as opened:
            self.scratch = Scratch(temp_dir)
            opened.callback(self.scratch.close)
            self.is_new = False
            self._shared_as: PathLike | None = None
            self.open_streams = 0
            self._is_reusable = False
            self._known: dict[str, Any] | None = None
            self._limits: dict[str, Any] = {}
            if private:
                self.connection, self._known, self._limits = idle.take()
                opened.callback(self._release)
            elif isinstance(target, duckdb.DuckDBPyConnection):
                self.connection = target
            else:
                self.connection = opened.enter_context(self._connect(target))
            if temp_dir is not None or not self._limits:  # Not on each call of a loop.
                self.scratch.clear_abandoned()
            [(catalog, path, read_only, connections)] = (
                [_IN_MEMORY] if private else sqlfiles.run(self.connection, "store/current_database")
            )
            self.read_only: bool = read_only and self._shared_as is None
            """Whether the user opened it so, and thus wants nothing kept."""
            self.catalog: str = catalog
            self.path = Path(path) if path else None
            # With another connection to it, the instance outlives our folder.
            if self.connection is not target and connections == 1:
                self.set("temp_directory", str(self.scratch.path / "spill"))
                self.set(_NO_DOWNLOADS, False)
                # Otherwise Ctrl-C goes unnoticed while one background thread has all the work.
                self.set("scheduler_process_partial", True)
                with suppress(duckdb.InvalidInputException):  # See `tracking_progress`.
                    self.set("enable_progress_bar", False)
                cap = shutil.disk_usage(self.scratch.path).free * _TEMP_SHARE_OF_FREE_DISK
                self.set("max_temp_directory_size", f"{int(cap)}B")
            self._opened = opened.pop_all()

    def close(self, *, discard_if_empty: bool = False, reuse: bool = False) -> None:
        """`discard_if_empty` removes a file that was made for a run which then stored nothing.

        `reuse` says that the run has undone all it did, so a private database can serve the next.
        """
        self._is_reusable = reuse
        with self._opened:
            if discard_if_empty and self.is_new and self.path and self._is_empty():
                self.connection.close()
                self.path.unlink()

    def hand_over(self) -> duckdb.DuckDBPyConnection:
        """The connection, for the user's own statements. It is then no longer private."""
        self._known = None
        return self.connection

    def _release(self) -> None:
        # DuckDB cannot leave a temporary folder that it has used.
        has_spilled = (self.scratch.path / "spill").exists()
        if self._is_reusable and self._known is not None and not has_spilled:
            idle.give_back(idle.Idle(self.connection, self._known, self._limits))
        else:
            self.connection.close()

    def _is_empty(self) -> bool:
        with suppress(duckdb.Error):
            return not sqlfiles.run(self.connection, "store/contents")
        return False

    @property
    def memory(self) -> int:
        """The bytes that DuckDB may use now."""
        return _bytes(self.get("memory_limit"))

    def usual_limits(self) -> tuple[int, int]:
        """The bytes and the threads that DuckDB has found for itself, or the user has given it."""
        if self._known is None or not self._limits:
            self._limits = dict(zip(_LIMITS, self._values(_LIMITS), strict=True))
        return _bytes(self._limits["memory_limit"]), self._limits["threads"]

    def get(self, setting: str) -> Any:
        return self._values([setting])[0]

    def _values(self, settings: list[str]) -> list[Any]:
        """In one query, since a short run notices each."""
        known = {} if self._known is None else self._known
        if unknown := [setting for setting in settings if setting not in known]:
            [values] = sqlfiles.run(self.connection, "store/settings", settings=unknown)
            known.update(zip(unknown, values, strict=True))
        return [known[setting] for setting in settings]

    def set(self, setting: str, value: object) -> None:
        if self._known is not None and self._known.get(setting) == value:
            return
        self.connection.execute(f"SET {setting} = {sqlfiles.literal(str(value))}")
        if self._known is not None:
            self._known[setting] = value

    @contextmanager
    def settings(self, **values: object) -> Iterator[None]:
        """Change settings for a while; None leaves one as it is."""
        names = [name for name, value in values.items() if value is not None]
        with ExitStack() as changed:
            for setting, before in zip(names, self._values(names), strict=True):
                if before != values[setting]:
                    changed.callback(self._restore, setting, before)
                    self.set(setting, values[setting])
            yield

    def settings_of_run(self, **values: object) -> AbstractContextManager[None]:
        """As `settings`, but a private database keeps them: the next run mostly wants the same."""
        if self._known is None:
            return self.settings(**values)
        for setting, value in values.items():
            if value is not None:
                self.set(setting, value)
        return nullcontext()

    @contextmanager
    def tracking_progress(self, wanted: bool) -> Iterator[None]:
        """DuckDB draws no bar of its own, but can tell how far a query is if that is wanted."""
        values = {"enable_progress_bar_print": False if wanted else None}
        with ExitStack() as changed:
            # In a Jupyter kernel without ipywidgets, DuckDB refuses any change to these settings.
            with suppress(duckdb.InvalidInputException):
                changed.enter_context(self.settings(**values, enable_progress_bar=wanted))
            yield

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.connection.begin()
        try:
            yield
            self.connection.commit()
        except BaseException:
            with suppress(duckdb.Error):  # A failed commit has rolled back already.
                self.connection.rollback()
            raise

    @contextmanager
    def streaming(self) -> Iterator[None]:
        """While a reader is open, later runs leave the tables that it reads."""
        self.open_streams += 1
        try:
            yield
        finally:
            self.open_streams -= 1

    def check_ready(self) -> None:
        """The user's own SQL may have left the connection where a run cannot work."""
        if self._known is not None:
            return
        [first], [second] = (
            sqlfiles.run(self.connection, "store/connection_state") for _ in range(2)
        )
        if first == second:
            raise InputError("the connection has an open transaction; commit or roll it back first")
        if first[1] != self.catalog:
            raise InputError(
                f"this workspace keeps its results in {self.catalog}, but the connection now uses "
                f"{first[1]}; run USE {sqlfiles.identifier(self.catalog)} first"
            )

    def check_not_shared(self) -> None:
        """Call this before writing."""
        if self._shared_as is not None:
            raise _in_use(self._shared_as)

    def _restore(self, setting: str, value: object) -> None:
        with suppress(duckdb.Error):  # After a fatal error there is nothing left to restore.
            if (known := self._known) is not None:
                self._known = None  # If this fails, no later run takes the value for a default.
                self.set(setting, value)
                self._known = known | {setting: value}
                return
            # Sizes read back rounded, so a default is restored as such, not from its text.
            self.connection.execute(f"RESET {setting}")
            if self.get(setting) != value:
                self.set(setting, value)
            # Rounded down again, a size would shrink with each run.
            if str(value).endswith("iB") and self.get(setting) != value:
                self.set(setting, str(value).replace(" ", "5 "))

    def _connect(self, target: PathLike | None) -> duckdb.DuckDBPyConnection:
        if target is None or target == ":memory:":
            return duckdb.connect()
        path = Path(target).expanduser().absolute()
        if not path.parent.is_dir():
            raise InputError(f"cannot make {target}: the folder {path.parent} does not exist")
        try:
            if not path.exists():
                self._create(path)
            else:
                check_is_duckdb(path)
            try:
                connection = duckdb.connect(path)
            except duckdb.Error as error:
                if not _LOCKED.search(str(error)):
                    raise
                connection, self._shared_as = duckdb.connect(path, read_only=True), target
        except (duckdb.Error, OSError) as error:
            if _LOCKED.search(str(error)):
                raise _in_use(target) from error
            raise InputError(f"cannot open the database {target}: {first_line(error)}") from error
        return connection

    def _create(self, path: Path) -> None:
        """Under another name first, so that a kill cannot leave half a header."""
        partial = self.scratch.partial_beside(path)
        duckdb.connect(partial, config={"storage_compatibility_version": _STORAGE_VERSION}).close()
        if not path.exists():
            partial.rename(path)
            self.is_new = True


def check_is_duckdb(path: PathLike) -> None:
    """Call this before opening a file: for one of SQLite's, DuckDB would download an extension."""
    try:
        duckdb.connect(Path(path), read_only=True, config={_NO_DOWNLOADS: False}).close()
    except duckdb.ConnectionException:
        return  # This process has it open, and would lose its lock by reading the header.
    except duckdb.Error as error:
        if _LOCKED.search(str(error)):
            return
    with Path(path).open("rb") as file:
        header = file.read(12)
    if not header.endswith(b"DUCK"):
        kind = "a SQLite database, " if header.startswith(b"SQLite") else ""
        raise InputError(f"{path} is {kind}not a DuckDB database; name another file")


def is_database_file(name: object) -> bool:
    """Whether an input names a file that ends like a database."""
    return (
        isinstance(name, str | os.PathLike)
        and os.path.isfile(name)  # noqa: PTH113 (takes any text)
        and Path(name).suffix.lower() in _ENDINGS
    )


def _bytes(size: str) -> int:
    """Of a setting such as 9.3 GiB, 512 bytes or 512B."""
    number, unit = re.findall(r"([\d.]+) ?(\w)", size)[0]
    return int(float(number) * 1024 ** "BKMGTP".index(unit.upper()))


def _in_use(target: PathLike) -> InputError:
    return InputError(
        f"{target} is open in another program, such as a DuckDB shell; close it there and run again"
    )
