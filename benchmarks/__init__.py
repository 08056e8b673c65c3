"""Benchmarks of dragoman. Run one as `python -m benchmarks.NAME`; docs/benchmarks.md explains them."""
