"""Choosing feature weights, in batch and from the stream of edits."""
