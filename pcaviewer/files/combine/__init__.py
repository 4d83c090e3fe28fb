"""From several files to one table: stacking rows, spectra on one axis, and sample sheets."""
