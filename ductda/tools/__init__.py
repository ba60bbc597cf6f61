"""What works on points and graphs beside topology, one package for each subject."""
