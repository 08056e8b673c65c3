"""The decoder: options, beam search and n-best lists."""
