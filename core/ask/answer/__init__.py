"""A value becomes a sentence, with its sources."""
