"""Groups rows by density, with no scale to choose."""
