"""The parts of `speed.py`. `jobs` and `peers` say what is timed; the sections arrange it."""

import os

# Read when NumPy loads. Otherwise a matrix product would make "one thread" untrue.
for name in "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS":
    os.environ[name] = "1"
