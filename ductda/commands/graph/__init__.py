"""The commands of `ductda graph`."""
