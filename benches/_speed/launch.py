"""Run a command, and add a line to its output: its seconds and its peak memory in bytes.

A process starts with its parent's peak, so the parent must be as small as this one.
"""

import os
import sys
import time

if __name__ == "__main__":
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
    unit = 1 if sys.platform == "darwin" else 1024
    print(f"\n{time.perf_counter() - start} {usage.ru_maxrss * unit}")
    sys.exit(os.waitstatus_to_exitcode(status))
