"""What a run did: the time of each phase and the SQL it used, with a line of progress."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import copy_context
from importlib import import_module
from typing import Any

from ductda.engine.sqlfiles import SqlFile

_NOTEBOOK_SECONDS = 0.5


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
        self.shows_progress = not quiet and not show_sql and (_is_notebook() or sys.stderr.isatty())
        self._line: Any = None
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

    def _status(self) -> str:
        percent = self.percent_done()
        done = f"  {percent:.0f}%" if percent > 0 else ""
        return f"{''.join(self._open[-1:])}{done}  {time.perf_counter() - self._since:.0f} s"

    def _progress(self) -> AbstractContextManager[object]:
        return self._in_notebook() if _is_notebook() else self._in_terminal()

    def _in_terminal(self) -> AbstractContextManager[object]:
        from rich.console import Console
        from rich.live import Live
        from rich.text import Text

        return Live(
            console=Console(stderr=True),
            get_renderable=lambda: Text(self._status(), style="dim"),
            transient=True,
            redirect_stdout=False,
        )

    @contextmanager
    def _in_notebook(self) -> Iterator[None]:
        """One line of the cell's output, which appears only if a phase is slow, and is emptied."""
        display, is_over = import_module("IPython.display").display, threading.Event()

        def tick() -> None:
            while not is_over.wait(_NOTEBOOK_SECONDS):
                line = {"text/plain": self._status()}
                if self._line:
                    self._line.update(line, raw=True)
                else:
                    self._line = display(line, raw=True, display_id=True)

        # The context tells the kernel which cell the line belongs to.
        ticker = threading.Thread(target=copy_context().run, args=[tick], daemon=True)
        ticker.start()
        try:
            yield
        finally:
            is_over.set()
            ticker.join()
            if self._line:
                self._line.update({"text/plain": ""}, raw=True)


def _is_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")
