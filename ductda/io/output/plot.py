"""The file that `--plot` names. It appears whole or not at all."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ductda.engine.scratch import Scratch
from ductda.errors import InputError
from ductda.io.output.whole_file import WholeFile, writable_path
from ductda.options import PathLike

if TYPE_CHECKING:
    from matplotlib.figure import Figure


_STYLE: dict[Any, Any] = {
    # A name such as `$x$.csv` is neither a formula nor TeX.
    "text.parse_math": False,
    "text.usetex": False,
    "axes.formatter.use_mathtext": False,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "svg.hashsalt": "ductda",
}


class Plot(WholeFile):
    """Refuses at once, before any work, if the picture could not be written."""

    def __init__(self, target: PathLike, scratch: Scratch) -> None:
        super().__init__(target, writable_path(target))
        self._scratch = scratch
        self._ending = Path(target).suffix.lower()
        if self._ending not in (".png", ".svg"):
            raise InputError(f"cannot draw {target}: name a file that ends in .png or .svg")
        if find_spec("matplotlib") is None:
            raise InputError("--plot needs the extra `plot`; run: pip install matplotlib")

    @contextmanager
    def drawing(self) -> Iterator["Figure"]:
        """Yields an empty figure, and saves it. No window and no global figure is made."""
        from matplotlib import rc_context
        from matplotlib.figure import Figure

        with rc_context(_STYLE), self.opened(self._scratch) as file:
            figure = Figure(layout="constrained")
            yield figure
            with warnings.catch_warnings():
                # A letter of a name that the font lacks shows as a box, which says enough.
                warnings.filterwarnings("ignore", "Glyph .* missing from")
                figure.savefig(file, format=self._ending[1:], dpi=150, metadata={"Date": None})
