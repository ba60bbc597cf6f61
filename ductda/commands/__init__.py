"""Every public command: its options, its summary and its views."""
