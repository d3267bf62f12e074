"""Halide kernels for the primitives in `inkling.network.primitives`.

Every argument is a buffer, results come last, and Halide lists axes in the reverse of NumPy's
order. Kernels are compiled without checks: `inkling.network.fast.kernels` alone calls them.
"""
