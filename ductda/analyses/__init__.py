"""The commands: for each subject, the order of its phases and its loops."""
