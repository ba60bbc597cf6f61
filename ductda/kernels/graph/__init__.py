"""Searches and other sequential work on the adjacency lists of a graph."""
