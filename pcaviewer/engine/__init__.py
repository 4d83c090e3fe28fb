"""The numbers, with numpy and scipy alone."""
