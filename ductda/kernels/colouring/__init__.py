"""Graph colouring. Importing a module of this package imports numba."""
