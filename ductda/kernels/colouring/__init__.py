"""Graph colouring. The modules of this package import numba; the package itself does not."""

MANY_RIVALS = 1000
"""Holders with this many rivals take turns at random. Sorted, those of one popular resource would
come together and block the others, which can cost half as many colours again."""
