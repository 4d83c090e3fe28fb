"""The interactive page, whose script and style are in `resources/explorer`."""
