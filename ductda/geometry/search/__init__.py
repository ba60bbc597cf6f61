"""Finds the pairs of points that are at most eps apart."""
