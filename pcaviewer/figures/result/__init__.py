"""The views that show the result."""
