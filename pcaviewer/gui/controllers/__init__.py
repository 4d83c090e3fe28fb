"""What the user can do. Only these change the model."""
