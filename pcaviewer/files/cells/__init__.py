"""From cells as typed to numbers and text."""
