"""The methods of ordination, one to a file."""
