"""The side panel: Prepare, Columns and Receipt."""
