"""Benchmarks of dragoman. Run one with `python -m benchmarks.NAME --help`; docs/benchmarks.md explains them."""
