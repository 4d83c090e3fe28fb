"""The changes that a finding can make to a draft of the table."""
