"""The state of one window, and the background work that keeps it current."""
