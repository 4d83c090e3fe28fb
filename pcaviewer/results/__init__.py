"""Results as tables and as sentences."""
