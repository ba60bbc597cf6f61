"""From a filtration to its bars: SQL sorts the simplices, and kernels reduce them."""
