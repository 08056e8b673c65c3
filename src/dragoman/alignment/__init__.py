"""Alignment of words and of sentences, and word classes."""
