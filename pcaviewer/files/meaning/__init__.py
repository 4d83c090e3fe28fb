"""What a table's rows and columns are."""
