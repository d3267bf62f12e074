"""Stand-ins that do the work of the plain NumPy with compiled kernels."""
