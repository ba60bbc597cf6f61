"""What a run did: the time of each phase and the SQL it used, with progress on a terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from ductda.engine.sqlfiles import SqlFile


class Journal:
    def __init__(self, *, show_sql: bool = False, quiet: bool = False) -> None:
        self.seconds: dict[str, float] = {}
        self.sql_files: set[SqlFile] = set()
        self.reused: list[str] = []
        self.inputs: set[str] = set()
        """Checksums of the rows that the run has read."""
        self.notes_inputs = False
        """True until the input is read, if the results will be stored."""
        self.percent_done: Callable[[], float] = lambda: -1.0
        """How far the running query is; negative if unknown."""
        self.shows_progress = not quiet and not show_sql and sys.stderr.isatty()
        self._show_sql = show_sql
        self._open: list[str] = []
        self._since = time.perf_counter()

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        """Time a phase. One that starts inside another stops the outer one's clock."""
        display = self._progress() if self.shows_progress and not self._open else nullcontext()
        self._book_time()
        self._open.append(name)
        try:
            with display:
                yield
        finally:
            self._book_time()
            self._open.pop()

    def running(self, sql: str) -> None:
        if self._show_sql:
            print(f"{sql}\n;\n", file=sys.stderr)

    def _book_time(self) -> None:
        now = time.perf_counter()
        if self._open:
            name = self._open[-1]
            self.seconds[name] = self.seconds.get(name, 0.0) + now - self._since
        self._since = now

    def _progress(self) -> AbstractContextManager[object]:
        from rich.console import Console
        from rich.live import Live
        from rich.text import Text

        def line() -> Text:
            percent = self.percent_done()
            done = f"  {percent:.0f}%" if percent > 0 else ""
            elapsed = time.perf_counter() - self._since
            return Text(f"{''.join(self._open[-1:])}{done}  {elapsed:.0f} s", style="dim")

        return Live(
            console=Console(stderr=True), get_renderable=line, transient=True, redirect_stdout=False
        )
