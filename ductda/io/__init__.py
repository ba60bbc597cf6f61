"""Files and tables in, files out."""
