"""Graph analytics: one input step, one loop, and a module for each algorithm."""
