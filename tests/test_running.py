"""Threads, signals and forks."""

import os
import subprocess
import sys
import textwrap
import threading
import time

import numpy as np
import pytest
from awkward import blob

import shapeseek as ss
from shapeseek._side_by_side import Abandoned, side_by_side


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


@pytest.mark.parametrize("method", ["smith-waterman", "dp-idsc", "partial"])
def test_many_queries_on_threads_find_what_each_finds_alone(method):
    index, queries = ss.Index([blob(seed) for seed in range(400)]), list(map(blob, range(395, 405)))
    alone = [index.search(query, 3, method, threads=1) for query in queries]
    seen = []
    together = index.search_many(queries, 3, method, threads=2, progress=lambda *n: seen.append(n))
    assert seen[-2:] == [(9, 10), (10, 10)]
    assert [[(m.id, m.score) for m in hits] for hits in together] == [
        [(m.id, m.score) for m in hits] for hits in alone
    ]


def test_a_thread_that_outlives_the_main_one_still_works(tmp_path):
    done = run(f"""
        import concurrent.futures, time
        from PIL import Image, ImageDraw
        picture = Image.new("L", (20, 20))
        ImageDraw.Draw(picture).ellipse((3, 5, 16, 14), 255)
        files = [os.path.join({str(tmp_path)!r}, f"{{n}}.png") for n in range(8)]
        list(map(picture.save, files))
        index = ss.Index([shape.points for shape in ss.datasets.catalogue(10)] * 30)
        def late():
            time.sleep(0.3)
            print(len(index.search_many(files, 1, "smith-waterman", threads=2)))
        concurrent.futures.ThreadPoolExecutor().submit(late)
    """)
    assert done.stdout == "8\n", done.stderr


def test_jobs_under_way_are_stopped_when_the_caller_is():
    started, stopped = threading.Event(), threading.Event()

    def job(_, check):
        if threading.current_thread() is threading.main_thread():
            assert started.wait(60)
            raise KeyboardInterrupt
        started.set()
        try:
            for _ in range(60_000):
                check()
                time.sleep(0.001)
        except Abandoned:
            stopped.set()

    with pytest.raises(KeyboardInterrupt):
        list(side_by_side(job, range(2), 2))
    assert stopped.wait(30)


def test_a_fault_on_another_thread_reaches_the_caller():
    started = threading.Event()

    def job(_, check):
        if threading.current_thread() is not threading.main_thread():
            started.set()
            raise MemoryError
        assert started.wait(60)

    with pytest.raises(MemoryError):
        list(side_by_side(job, range(2), 2))


def test_the_caller_does_all_jobs_if_no_thread_can_start(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert list(side_by_side(lambda item, check: -item, range(4), 2)) == [0, -1, -2, -3]


@pytest.mark.parametrize("options", [{"threads": 0}, {"threads": 1.5}, {"method": "best"}])
def test_bad_options_are_named(options):
    with pytest.raises(ss.ShapeError, match=f"^{next(iter(options))} must be"):
        ss.pairwise([blob(0), blob(1)], **options)
