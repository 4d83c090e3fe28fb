"""Painting figures, on screen and on the page."""
