"""Topological data analysis as SQL on DuckDB."""
