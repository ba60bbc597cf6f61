"""Farthest-first orders, and subsets that are far apart. numba is imported on first use."""
