"""Summaries of data that can be made in parts and merged without the data."""

from ductda.monoids.base import Monoid
from ductda.monoids.moments import Moments
from ductda.monoids.product import Product
from ductda.monoids.sketches import BloomFilter, HyperLogLog

__all__ = ["BloomFilter", "HyperLogLog", "Moments", "Monoid", "Product"]
