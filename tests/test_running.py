"""Threads, signals and forks."""

import os
import subprocess
import sys
import textwrap
import threading

import numpy as np
import pytest
from awkward import blob

import shapeseek as ss


def run(code):
    program = "import os, signal, threading, shapeseek as ss\n" + textwrap.dedent(code)
    command = [sys.executable, "-W", "ignore", "-c", program]
    return subprocess.run(command, capture_output=True, text=True, timeout=90, check=False)


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_scan_while_other_python_threads_run(threads):
    # The timer is a Python thread, so it fires only if the scan has released the GIL.
    done = run(f"""
        signal.signal(signal.SIGINT, signal.default_int_handler)
        timer = threading.Timer(0.1, signal.raise_signal, [signal.SIGINT])
        shapes, shares = ss.datasets.catalogue(20) * 20, []
        def progress(done, total):
            if total > len(shapes):
                shares.append(done / total)
                if timer.ident is None:
                    timer.start()
        try:
            method = ss.methods.SmithWaterman(points=500)
            ss.pairwise(shapes, method=method, threads={threads}, progress=progress)
        except KeyboardInterrupt:
            print(max(shares) < 1, ss.pairwise(shapes[:40]).shape)
    """)
    assert done.stdout == "True (40, 40)\n", done.stderr


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
def test_a_forked_child_scans_on_threads_of_its_own():
    done = run("""
        shapes = ss.datasets.catalogue(40)
        before = ss.pairwise(shapes)
        if os.fork() == 0:
            signal.alarm(60)
            raise SystemExit(0 if (ss.pairwise(shapes) == before).all() else 1)
        print(os.wait()[1])
    """)
    assert done.stdout == "0\n", done.stderr


def test_progress_ends_at_the_total_and_its_exception_gets_through():
    shapes, seen = [blob(seed) for seed in range(6)], []
    ss.pairwise(shapes, progress=lambda done, total: seen.append((done, total)))
    assert seen[-1] == (36, 36)
    with pytest.raises(ZeroDivisionError):
        ss.pairwise(shapes, progress=lambda done, total: 1 / 0)


def test_python_threads_scan_at_once():
    shapes = [blob(seed) for seed in range(30)]
    results = []
    threads = [
        threading.Thread(target=lambda: results.append(ss.pairwise(shapes))) for _ in range(6)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    np.testing.assert_array_equal(results, [ss.pairwise(shapes)] * 6)


@pytest.mark.parametrize("options", [{"threads": 0}, {"threads": 1.5}, {"method": "best"}])
def test_bad_options_are_named(options):
    with pytest.raises(ss.ShapeError, match=f"^{next(iter(options))} must be"):
        ss.pairwise([blob(0), blob(1)], **options)
