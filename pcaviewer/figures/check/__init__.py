"""The views that check the result."""
