"""Detectors: each looks at a draft of the table for one kind of evidence, and says what it would change."""
