"""Certificates of coverage, and true gaps. Each module imports numba, so import them late."""
