"""Which earlier results a run may drop: those of its own input, and others only when told to."""

from collections.abc import Collection
from dataclasses import dataclass

from ductda.errors import InputError


@dataclass(frozen=True)
class Record:
    """A finished run whose results are on show."""

    command: str
    views: dict[str, str]
    """Each view's name, with a digest of its definition."""
    inputs: frozenset[str]
    """Checksums of the parts of its input, such as the vertices, the edges and their weights."""
    source: str | None
    """What its summary called the input."""
    run: str = ""

    def check_replaceable(self, name: str, inputs: Collection[str]) -> None:
        """One run may read more parts of an input than another, such as the weights."""
        if self.inputs and inputs and (self.inputs <= {*inputs} or self.inputs >= {*inputs}):
            return
        source = f" on {self.source}" if self.source else ""
        raise InputError(
            f"the analysis {name} holds the result of {self.command}{source}, which read other "
            "rows or columns; give another --name to keep both, or --replace to drop it"
        )
