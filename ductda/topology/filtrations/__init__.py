"""One module for each kind of filtration."""
