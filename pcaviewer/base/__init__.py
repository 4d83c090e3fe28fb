"""What every layer shares: arrays, language, notices and options."""
