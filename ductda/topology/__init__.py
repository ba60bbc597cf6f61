"""Filtrations, their simplices and their barcodes."""
