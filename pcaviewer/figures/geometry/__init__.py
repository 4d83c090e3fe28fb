"""Ranges, label placing, picking and density."""
