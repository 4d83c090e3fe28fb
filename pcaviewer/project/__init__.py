"""A table with the user's choices and their analysis."""
