"""Languages, tokens, numbers, tags and sentences."""
