"""Distance, correlation and adjacency matrices."""
