"""Results through an executor equal local ones."""

import gc
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pytest
from dask_node import LOOPBACK, OnlyLoopback, hosts_used
from stock import QUICK, hits, specimen, specimens

import shapeseek as ss
from shapeseek.index._view import View


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A client of a real scheduler, and its two worker processes."""
    guard = OnlyLoopback()
    with ExitStack() as running:
        running.callback(setattr, guard, "active", False)
        distributed = pytest.importorskip("distributed")
        scratch = tmp_path_factory.mktemp("dask")

        def start(*arguments):
            node = subprocess.Popen(
                [sys.executable, Path(__file__).with_name("dask_node.py"), *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
                env=os.environ | {"DASK_TEMPORARY_DIRECTORY": str(scratch)},
            )
            running.enter_context(node)
            running.callback(node.kill)
            return node

        address = start().stdout.readline().strip()
        assert address.startswith(f"tcp://{LOOPBACK}:")
        workers = [start(address), start(address)]
        client = running.enter_context(distributed.Client(address, set_as_default=False))
        client.wait_for_workers(2, timeout=120)
        yield client, workers
        on_workers = client.run(hosts_used).values()
        assert guard.hosts.union(client.run_on_scheduler(hosts_used), *on_workers) == {LOOPBACK}


@pytest.fixture(scope="module", params=["threads", "processes", "dask"])
def executor(request):
    if request.param == "dask":
        yield request.getfixturevalue("cluster")[0].get_executor()
    elif request.param == "threads":
        with ThreadPoolExecutor(2) as pool:
            yield pool
    else:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            yield pool


class Counting:
    def __init__(self, executor):
        self.executor, self.tasks = executor, 0

    def submit(self, *task):
        self.tasks += 1
        return self.executor.submit(*task)


def arrays(index):
    return sorted(path.read_bytes() for path in index.path.glob("*.npy"))


def test_building(executor, tmp_path):
    counting = Counting(executor)
    built = ss.Index.create(tmp_path / "spread", iter(specimens(600)), executor=counting)
    assert arrays(built) == arrays(ss.Index.create(tmp_path / "local", specimens(600)))
    assert counting.tasks == 2


@pytest.mark.parametrize("options", [{}, {"exhaustive": True, "where": lambda meta: meta["base"]}])
def test_searching(executor, make, two_stages, options):
    index, queries, counting = make(specimens(300)), specimens(300, 303), Counting(executor)
    found = index.search_many(queries, 5, QUICK, executor=counting, **options)
    assert list(map(hits, found)) == list(
        map(hits, index.search_many(queries, 5, QUICK, **options))
    )
    assert counting.tasks


def test_pairwise_and_neighbours(executor, make):
    index = make(specimens(50))
    np.testing.assert_array_equal(ss.pairwise(index, executor=executor), ss.pairwise(index))
    spread, local = (ss.neighbours(index, 3, QUICK, executor=each) for each in (executor, None))
    np.testing.assert_array_equal(spread.toarray(), local.toarray())


@pytest.mark.parametrize("exhaustive", [False, True])
def test_a_view_whose_files_are_gone_is_still_searched(executor, folder, two_stages, exhaustive):
    index = ss.Index.create(folder, specimens(300))
    ss.Index.open(folder).add(specimens(300, 400))
    spread, local = (
        index.search(specimen(350), 5, QUICK, exhaustive=exhaustive, executor=each)
        for each in (executor, None)
    )
    assert hits(spread) == hits(local)


@pytest.mark.parametrize("exhaustive", [False, True])
def test_threads_keep_nothing_of_an_index_that_is_dropped(folder, two_stages, exhaustive):
    def views():
        gc.collect()
        found = (each for each in gc.get_objects() if type(each) is View and each.address)
        return sum(view.address.folder == path for view in found)

    index = ss.Index.create(folder, specimens(300))
    path = index.path
    with ThreadPoolExecutor(2) as pool:
        index.search(specimen(350), 5, QUICK, exhaustive=exhaustive, executor=pool)
    assert views() == 1
    del index
    assert views() == 0


def test_a_worker_killed_midway_changes_nothing(cluster, folder):
    client, workers = cluster
    index, slow = ss.Index.create(folder, specimens(260)), ss.methods.SmithWaterman(points=40)

    class Killing(Counting):
        def submit(self, *task):
            if self.tasks == 40:
                workers[0].kill()
            return super().submit(*task)

    killing = Killing(client.get_executor())
    scores = ss.pairwise(index, method=slow, executor=killing)
    np.testing.assert_array_equal(scores, ss.pairwise(index, method=slow))
    assert killing.tasks >= 81
    assert (workers[0].wait() != 0, len(client.nthreads())) == (True, 1)


def test_a_result_that_the_executor_fumbles_is_worked_out_again():
    class Fumbling(Counting):
        def submit(self, *task):
            return super().submit(*((int, "lost") if self.tasks == 1 else task))

    shapes = specimens(70)
    with ThreadPoolExecutor(1) as pool:
        scores = ss.pairwise(shapes, method=QUICK, executor=Fumbling(pool))
    np.testing.assert_array_equal(scores, ss.pairwise(shapes, method=QUICK))
