"""One module a file format, between bytes and segments."""
