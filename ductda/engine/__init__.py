"""Loads the SQL files and runs them, on DuckDB or on Spark."""
