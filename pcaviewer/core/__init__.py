"""The numerical engine: numpy, and no Qt."""
