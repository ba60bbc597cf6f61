"""Tells a comment from a row whose id starts like one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ductda.io.text.patterns import SPREADSHEET_ERROR, is_word

ANY_MARK = "#|%|//|```"
TEXT_MARK = r"#+(\s|$)|```"
"""Where the first column is text, `#ff0000` is a value, and only `# ` starts a comment."""
BARE_ID = "#+"
MARKED_ID = r"[#%/]+[^#%/\s].*"
MARKED_WORD = r"[#%/]+[^-+#%/\s0-9].*"
"""Among integers, `#7` is a row that was commented out."""


@dataclass(frozen=True)
class Comments:
    """`input/text_cells.sql` applies the same rule to the whole file."""

    mark: str = ANY_MARK
    """What the first cell of a comment starts with."""
    ids: str | None = None
    """The first cells that are ids all the same, if the rest of the row is like data."""
    numeric: Sequence[int] = ()
    """Some columns, from 0, in which data has no word."""

    def starts(self, cell: str) -> bool:
        return bool(re.match(self.mark, cell)) and not re.fullmatch(SPREADSHEET_ERROR, cell)

    def includes(self, cells: list[str], width: int, is_quoted: bool) -> bool:
        """Whether the row is a comment. An id in quotes may start in any way."""
        return self.starts(cells[0]) and not (
            self.ids
            and (is_quoted or re.fullmatch(self.ids, cells[0]))
            and len(cells) >= width
            and not any(cells[width:])
            and (width == 1 or any(cells[1:]))
            and not any(is_word(cells[column]) for column in self.numeric)
        )
