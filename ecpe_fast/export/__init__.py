"""Predictions on their way out: as text, JSON Lines, CSV or a DataFrame."""
