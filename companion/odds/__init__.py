"""Exact solvers over the rules core."""

import os

# The arrays are small: threads in NumPy's matrix library would only wait on each other and on the window.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
