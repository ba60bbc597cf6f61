"""Statistics of the columns, and the scale of the cloud."""
