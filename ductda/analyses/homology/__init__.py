"""Barcodes and Betti numbers: SQL finds and ranks the edges, and kernels reduce them."""
