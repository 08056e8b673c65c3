"""The Numba decorators and the flat data structures that kernels share."""
