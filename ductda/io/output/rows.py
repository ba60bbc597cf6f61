"""Where `-o` sends the rows."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path

import pyarrow as pa

from ductda.engine.scratch import Scratch
from ductda.errors import InputError
from ductda.io.output.whole_file import WholeFile, writable_path
from ductda.io.output.writers import WRITERS, Sink, Writer, csv_writer
from ductda.options import PathLike

STANDARD_OUTPUT = "-"


class Output(WholeFile):
    def __init__(self, target: PathLike, ending: str | None = None) -> None:
        """`ending` fixes the format, whatever the file is called."""
        if target == STANDARD_OUTPUT and ending is None:
            super().__init__(target, None)
            self._writer: Writer = partial(csv_writer, defuses_formulas=False)
            return
        path = writable_path(target)
        ending = ending or Path(target).suffix.lower()
        if ending not in WRITERS:
            raise InputError(f"cannot write {target}: its name must end in {', '.join(WRITERS)}")
        super().__init__(target, path)
        self._writer = WRITERS[ending]

    @contextmanager
    def writing(
        self, schema: pa.Schema, scratch: Scratch
    ) -> Iterator[Callable[[pa.RecordBatch], int]]:
        """Yields a function that writes a batch and returns its length."""

        def write(batch: pa.RecordBatch) -> int:
            if len(batch):
                write_rows(batch)
            return len(batch)

        sys.stdout.flush()
        with self.opened(scratch) if self.path else nullcontext(sys.stdout.buffer) as file:
            with self._writer(Sink(file, schema, scratch, self.summary)) as write_rows:
                yield write
            file.flush()
