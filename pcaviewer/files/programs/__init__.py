"""The formats of statistics programs and instruments."""
