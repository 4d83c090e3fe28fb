"""Figures and reports as files: SVG, PDF and PNG."""
