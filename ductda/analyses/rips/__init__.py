"""The Vietoris-Rips complex: finding the edges, forecasting the rest, and raising."""
