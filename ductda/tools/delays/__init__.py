"""The delay embedding of a time series."""
