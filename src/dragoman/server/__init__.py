"""The HTTP and TCP service, and the browser editor."""
