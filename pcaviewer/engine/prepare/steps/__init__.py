"""The steps that a user can choose, one a file."""
