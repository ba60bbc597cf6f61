"""The whole pipeline with every choice made for the user, and a page that shows the result."""
