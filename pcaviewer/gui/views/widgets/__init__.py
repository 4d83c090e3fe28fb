"""Widgets and looks that the other views share."""
