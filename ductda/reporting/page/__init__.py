"""The HTML page of a report: what it holds, its charts, and its words."""
