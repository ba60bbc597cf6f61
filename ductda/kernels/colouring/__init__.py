"""Graph colouring. The modules of this package import numba; the package itself does not."""

MANY_RIVALS = 1000
"""Vertices with this many conflicts are coloured in random order. If they were sorted, the holders
of one popular resource would come together and block the others, at up to 50% more colours."""
