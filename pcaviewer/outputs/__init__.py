"""Writing results, the same way for the window, the command line and the API."""
