"""The kernels of the batch calls."""
