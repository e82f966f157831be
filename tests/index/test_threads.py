"""Threads and forks on one index. `benches/stress.py` does the same at random, and for longer."""

import os
import signal
import threading
from contextlib import contextmanager

import pytest
from stock import QUICK, specimen, specimens

import shapeseek as ss


@contextmanager
def halted(call):
    """Another thread is in the middle of a call, in its progress function."""
    inside, go_on = threading.Event(), threading.Event()
    thread = threading.Thread(target=call, args=[lambda *_: (inside.set(), go_on.wait())])
    thread.start()
    try:
        assert inside.wait(60)
        yield go_on
    finally:
        go_on.set()
        thread.join()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
@pytest.mark.parametrize("call", ["add", "search"])
def test_a_forked_child_does_not_wait_for_threads_that_it_lacks(make, call, two_stages):
    index = make(specimens(200))
    with halted(lambda progress: getattr(index, call)(specimen(200), progress=progress)) as go_on:
        if (child := os.fork()) == 0:
            try:
                signal.signal(signal.SIGALRM, signal.SIG_DFL)
                signal.alarm(30)
                index.add(specimen(201))
                os._exit(index.search(specimen(201), 1)[0].id != "s201")
            finally:
                os._exit(2)
        go_on.set()
        assert os.waitpid(child, 0)[1] == 0


def test_a_generator_may_search_the_index_that_it_feeds_but_not_change_it(make):
    index = make(specimens(3))
    index.add(s for s in specimens(200) if index.search(s, 1, QUICK)[0].score < 0.999)
    assert len(index) == 200

    def replacing():
        yield from specimens(200, 400)
        index.remove("s0")

    with pytest.raises(ss.ShapeError, match="the index is busy"):
        index.add(replacing())
    index.remove("s0")
    assert len(index) == 199
