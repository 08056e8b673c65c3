"""Sentence alignment: which sentences of a translation render which of the original."""
