"""Diverse subsets and landmarks."""
