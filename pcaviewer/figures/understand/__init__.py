"""The views that explain the result."""
