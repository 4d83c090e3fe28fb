"""The figure and its options."""
