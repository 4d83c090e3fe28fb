"""One reader for each kind of file. They give raw cells, and know nothing of what those mean."""
