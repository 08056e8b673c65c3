"""Drivers of the systems that dragoman is measured against. They are built elsewhere and run as processes."""
