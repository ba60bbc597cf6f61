"""Compiled loops for what is sequential by nature: arrays in, arrays out."""
