"""The slow, seeded checks of a fit."""
