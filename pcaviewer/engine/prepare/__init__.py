"""From a table to the complete matrix that is decomposed."""
