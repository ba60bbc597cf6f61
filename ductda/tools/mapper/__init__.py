"""Mapper: a graph whose nodes are connected groups of rows with similar lens values."""
