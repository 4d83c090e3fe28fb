"""Figures as plain data, built from an analysis."""
