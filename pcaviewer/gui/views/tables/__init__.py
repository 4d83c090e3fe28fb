"""The table dock."""
