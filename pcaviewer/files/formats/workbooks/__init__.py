"""Workbooks: their sheets, cells and marks."""
