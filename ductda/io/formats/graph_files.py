"""Text files of edges under a header that gives their number of vertices."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from ductda.errors import InputError
from ductda.io.files import Files, first_content_line
from ductda.io.formats.matrix_market import matrix_market_body
from ductda.io.limits import check_declared, check_row_count
from ductda.io.opening import usual_reader
from ductda.io.source import Source
from ductda.io.text.delimiters import WHITESPACE
from ductda.io.text.layout import TextLayout
from ductda.io.text.reader import Body, read_bodies, read_text, table_body

_ENDS = ("src", "dst")


@dataclass
class GraphFile:
    """A reader for `open_source` that also notes what the file's header declares."""

    ids: range | None = None
    """All the vertices, with or without an edge."""
    edge_count: int | None = None
    is_symmetric: bool = False
    """Whether each row stands for both directions."""

    def __call__(self, files: Files) -> Source:
        if usual_reader(files) is not read_text:
            return usual_reader(files)(files)
        bodies = dict.fromkeys(["col", "clq", "gr"], self._dimacs) | {"mtx": self._matrix_market}
        find_body = bodies.get(files.format, self._table)
        source = read_bodies(files, find_body)
        if self.ids is not None and len(files.paths) > 1:
            raise InputError(f"each file of {files.name} is a graph of its own; name one")
        if self.ids is not None:
            check_declared(files.engine, files.name, len(self.ids), source.size or 0)
        if self.edge_count is not None:
            remedy = "correct the file, or pass over a first line that is no header with --skip 1"
            check_row_count(files.name, source.size or 0, self.edge_count, remedy)
        return source

    def _dimacs(self, files: Files, path: Path, text: TextIO) -> Body:
        number, line = first_content_line(text, "c")
        counts = re.fullmatch(r"p\s+\w+\s+([0-9]{1,18})\s+([0-9]{1,18})\s*", line)
        if not counts:
            raise InputError(
                f"{path}, line {number}: expected 'p edge VERTICES EDGES'; "
                "if the file is a plain edge list, give it the ending .txt"
            )
        # Any other number of edges says little: published files count an edge once or twice.
        self._declare(1, int(counts[1]), None if int(counts[2]) else 0)
        edges = _dimacs_edges(path, text, number)
        blank, first = first_content_line(edges, "c")
        names = (*_ENDS, "weight") if len(first.split()) == 3 else _ENDS
        return TextLayout(WHITESPACE, names), number + blank - 1, chain([first], edges)

    def _matrix_market(self, files: Files, path: Path, text: TextIO) -> Body:
        header, body = matrix_market_body(path, text)
        if not header.is_sparse:
            raise InputError(f"{path} lists a whole matrix, not edges; give --kind matrix")
        self._declare(1, header.size, header.entries)
        self.is_symmetric = header.is_symmetric
        return body

    def _table(self, files: Files, path: Path, text: TextIO) -> Body:
        """MDPLIB starts with a line `n k`, and then lists all pairs as `i j distance`."""
        top = list(islice(text, 2))
        counts = re.fullmatch(r" *([1-9][0-9]{0,17})[ \t]+[0-9]+\s*", top[0]) if top else None
        options = files.options
        if not counts or len(top[-1].split()) != 3 or options.skip or options.has_header:
            return table_body(files, path, text, top)
        size = int(counts[1])
        self._declare(0, size, size * (size - 1) // 2)
        layout = TextLayout(WHITESPACE, (*_ENDS, "distance"), options.decimal or ".")
        return layout, 1, chain(top[1:], text)

    def _declare(self, first: int, size: int, edge_count: int | None) -> None:
        self.ids, self.edge_count = range(first, first + size), edge_count


def _dimacs_edges(path: Path, text: TextIO, before: int) -> Iterator[str]:
    for number, line in enumerate(text, start=before + 1):
        tag, *rest = line.split(maxsplit=1) or ["c"]
        if tag in ("e", "a") and rest:  # An edge, or an arc of a shortest-path file.
            yield rest[0]
        elif tag.isdigit():  # PACE's .gr files have no tags.
            yield line
        elif tag == "n" or tag.startswith("c"):  # A vertex's weight, or a comment.
            yield "\n"
        else:
            raise InputError(f"{path}, line {number}: expected 'e VERTEX VERTEX'; correct it")
