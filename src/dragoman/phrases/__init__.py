"""Phrase pairs: their extraction, the baseline's table and the project's index."""
