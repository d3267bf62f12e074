"""Stand-ins that do the work of the plain NumPy with compiled kernels. They only make it faster."""

from inkling.network.fast.accelerator import Accelerator

__all__ = ["Accelerator"]
