"""What a method takes, and what it gives: `Problem` → `Method` → `Ordination`."""
