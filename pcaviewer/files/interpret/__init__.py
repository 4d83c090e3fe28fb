"""What a table that was read cell by cell means: its measurements, their direction, and what only annotates them."""
