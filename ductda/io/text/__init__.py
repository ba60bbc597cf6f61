"""Text tables: their layout and their cells."""
