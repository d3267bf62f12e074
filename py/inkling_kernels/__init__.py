"""Halide kernels that do the work of the NumPy in `inkling.network`.

Every argument is a buffer, results come last, and Halide lists axes in the reverse of NumPy's
order. Kernels are compiled without checks: `inkling.network.fast` alone calls them.
"""
