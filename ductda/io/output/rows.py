"""Where `-o` sends the rows."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial
from pathlib import Path

import pyarrow as pa

from ductda.engine.scratch import Scratch
from ductda.errors import InputError
from ductda.io.output.whole_file import WholeFile, writable_path
from ductda.io.output.writers import WRITERS, Sink, Write, Writer, csv_writer, parquet_writer
from ductda.options import PathLike, is_folder_name

STANDARD_OUTPUT = "-"
_PART_BYTES = 256_000_000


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


class FolderOutput(Output):
    """A new folder of Parquet files, which appears whole or not at all."""

    path: Path

    def __init__(self, target: PathLike) -> None:
        WholeFile.__init__(self, target, Path(target).expanduser().resolve())
        self._check_is_new()
        writable_path(self.path)

    @contextmanager
    def writing(
        self, schema: pa.Schema, scratch: Scratch
    ) -> Iterator[Callable[[pa.RecordBatch], int]]:
        self._partial = folder = scratch.partial_beside(self.path)
        folder.mkdir()
        parts = size = 0
        write_rows: Write

        def next_part() -> Write:
            nonlocal parts, size
            opened.close()
            part = WholeFile(self.name, folder / f"part-{parts:06}.parquet")
            parts, size = parts + 1, 0
            opened.callback(part.reveal)
            file = opened.enter_context(part.opened(scratch))
            return opened.enter_context(parquet_writer(Sink(file, schema, scratch, self.summary)))

        def write(batch: pa.RecordBatch) -> int:
            nonlocal write_rows, size
            if len(batch):
                if size >= _PART_BYTES:
                    write_rows = next_part()
                write_rows(batch)
                size += batch.nbytes
            return len(batch)

        with ExitStack() as opened:
            write_rows = next_part()  # Even with no rows, one file holds the columns.
            yield write

    def reveal(self) -> None:
        self._check_is_new()
        super().reveal()

    def discard(self) -> None:
        if self._partial:
            shutil.rmtree(self._partial, ignore_errors=True)

    def _check_is_new(self) -> None:
        if os.path.lexists(self.path):
            raise InputError(f"{self.name} exists; remove it or choose another name")


def output_to(target: PathLike) -> Output:
    return FolderOutput(target) if is_folder_name(target) else Output(target)
