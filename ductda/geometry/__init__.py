"""Points and their distances: the space, the search for close pairs, and landmarks."""
