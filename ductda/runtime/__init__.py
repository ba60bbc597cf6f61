"""One run of a command: its engine, memory, disk and output."""
