"""Run kernels in threads, within a memory budget, so that Ctrl-C still works.

Python handles a signal only in the main thread, and only between its own instructions. So kernels
run in worker threads, without the interpreter lock, and poll a flag that the main thread raises.
This module does not import numba: `ductda.kernels.jit` does.
"""

import copy
import math
import os
import threading
import weakref
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ductda.errors import LimitError
from ductda.options import format_size

Item = TypeVar("Item")
Result = TypeVar("Result")
Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

worker = threading.local()  # `worker.job` is the job that this thread works for


def usable_cores() -> int:
    """The cores that this process may run on, which a batch system may have narrowed."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Stopped(Exception):
    """Unwinds a worker after Ctrl-C, or after another worker has failed."""


class Job:
    """The threads, the memory budget and the stop flag of one computation.

    `advice` ends the message of the LimitError that a spent budget raises. `quiet` silences the
    notice that a first run compiles. A job that has failed or been interrupted stays stopped.
    """

    def __init__(
        self, *, threads: int | None, memory: float | None, advice: str, quiet: bool = False
    ) -> None:
        self.threads = threads or usable_cores()
        self.memory = math.inf if memory is None else memory
        self.advice = advice
        self.quiet = quiet
        self.stop: Flags = np.zeros(1, np.bool_)
        self.done: Floats = np.zeros(1)  # the share of its current step that a kernel has done
        self._held: dict[int, int] = {}

    def run(self, function: Callable[[], Result]) -> Result:
        """Call `function` in a worker thread, and wait for it or for Ctrl-C."""
        return self.map(lambda _: function(), [None])[0]

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """Apply `function` to the items in worker threads; results are in the items' order."""
        items = list(items)
        if min(self.threads, len(items)) <= 1 and hasattr(worker, "job"):
            return [function(item) for item in items]
        with ThreadPoolExecutor(self.threads, "ductda", setattr, (worker, "job", self)) as pool:
            try:
                futures = [pool.submit(self._attempt, function, item) for item in items]
                # The timeout lets Windows deliver Ctrl-C too.
                while wait(futures, 0.2).not_done:
                    pass
            except BaseException:
                self.stop[0] = True
                pool.shutdown(cancel_futures=True)
                raise
        # Report the failure that stopped the others, not its echoes.
        for future in sorted(futures, key=lambda f: isinstance(f.exception(), Stopped)):
            future.result()
        return [future.result() for future in futures]

    def _attempt(self, function: Callable[[Item], Result], item: Item) -> Result:
        try:
            if self.stop[0]:
                raise Stopped
            return function(item)
        except BaseException:
            self.stop[0] = True
            raise

    def share(self, tasks: int) -> "Job":
        """This job as one of `tasks` concurrent tasks sees it: with its share of the threads."""
        part = copy.copy(self)
        part.threads = max(1, self.threads // tasks)
        part.done = self.done if tasks == 1 else np.zeros(1)
        return part

    @property
    def room(self) -> float:
        """The bytes left in the budget."""
        return self.memory - sum(self._held.copy().values())

    def empty(self, shape: int | tuple[int, ...], dtype: DTypeLike = np.int32) -> NDArray[Any]:
        """An uninitialised array that counts against the budget until it is freed."""
        if np.prod(shape, dtype=float) * np.dtype(dtype).itemsize > self.room:
            raise LimitError(
                f"stopped: the computation needs more than the {format_size(self.memory)} of "
                f"memory left for it. Try {self.advice}"
            )
        array = np.empty(shape, dtype)
        self._held[id(array)] = array.nbytes
        weakref.finalize(array, self._held.pop, id(array))
        return array

    def full(
        self, shape: int | tuple[int, ...], value: int, dtype: DTypeLike = np.int32
    ) -> NDArray[Any]:
        """Like `empty`, filled with `value`."""
        array = self.empty(shape, dtype)
        array.fill(value)
        return array
