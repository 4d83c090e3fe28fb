"""From raw cells to a draft of the table: its layout, its numbers and its text. Each cell is parsed once."""
