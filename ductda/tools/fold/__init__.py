"""Runs a monoid over a table."""
