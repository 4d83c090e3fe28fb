"""The decomposition, and rows seen through it."""
