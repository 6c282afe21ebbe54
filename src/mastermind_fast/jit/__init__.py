"""Compiling: the decorators, the cache of machine code, and all that touches numba's private parts."""
