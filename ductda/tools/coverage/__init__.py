"""Whether sensors cover a fenced region, which of them may sleep, and where the gaps are."""
