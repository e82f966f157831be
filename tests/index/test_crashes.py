"""A change is whole or not at all, whatever stops it."""

import errno
import itertools
import os
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import pytest
from filelock import FileLock
from stock import contents, parts, specimen, specimens

import shapeseek as ss

resource = pytest.importorskip("resource", reason="these tests need a POSIX system")


def test_a_writer_killed_100_times_loses_no_finished_change_and_leaves_none_half_done(folder):
    command = [sys.executable, Path(__file__).with_name("killing.py"), folder, "100"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    assert int(done.stdout) >= 10, "too few kills came while files were half written"
    index = ss.Index.open(folder)
    index.add(specimens(1))
    assert sum(path.stat().st_size for path in folder.glob("*.npy")) == index.info()["bytes"]


def test_a_killed_save_is_no_index_and_is_no_obstacle(folder):
    program = (
        "import os, sys, shapeseek as ss\n"
        "shapes = ([(0, 0), (4, 0), (0, 3)] if i < 1500 else os._exit(9) for i in range(2000))\n"
        "ss.Index.create(sys.argv[1], shapes)"
    )
    assert subprocess.run([sys.executable, "-c", program, folder]).returncode == 9
    with pytest.raises(ss.ShapeError, match="has not finished"):
        ss.Index.open(folder)
    ss.Index(specimens(2)).save(folder)
    assert len(list(folder.glob("*.npy"))) == 6


@contextmanager
def files_limited_to(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


CHANGES = {
    "add": lambda index: index.add(specimens(20, 30)),
    "remove": lambda index: index.remove("s3"),
    "compact": lambda index: index.compact(),
    "replace": lambda index: ss.Index(specimens(5)).save(index.path, overwrite=True),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("room", [0, 300])
def test_a_full_disk_leaves_the_old_index_whole(folder, change, room):
    index = ss.Index.create(folder, specimens(20))
    before = contents(folder)
    with pytest.raises(OSError, match="too large"), files_limited_to(room):
        CHANGES[change](index)
    assert contents(folder) == before
    assert parts(index) == parts(specimens(20))
    CHANGES[change](index)


def test_an_add_that_fits_does_not_fail_because_a_merge_would_not(folder):
    index = ss.Index.create(folder, specimens(20))
    with files_limited_to(20_000):
        CHANGES["add"](index)
    assert parts(ss.Index.open(folder)) == parts(specimens(30))
    assert len(list(folder.glob("*.npy"))) == 12


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "full"), KeyboardInterrupt()], ids=repr)
def test_a_fault_at_each_sync_leaves_the_old_index_or_the_new(tmp_path, monkeypatch, fault):
    def sync(descriptor):
        if next(syncs) == failing:
            raise fault

    monkeypatch.setattr(os, "fsync", sync)
    outcomes = set()
    for step in range(12):
        syncs, failing = itertools.count(), None
        index = ss.Index.create(tmp_path / str(step), specimens(4))
        syncs, failing = itertools.count(), step
        with suppress(type(fault)):
            index.add(specimens(4, 8))
        found = ss.Index.open(index.path)
        assert parts(found) in (parts(specimens(4)), parts(specimens(8)))
        assert index.ids == found.ids
        outcomes.add(len(found))
    assert outcomes == {4, 8}


def test_ctrl_c_just_as_a_turn_ends_leaves_the_folder_unlocked(folder):
    def interrupt(frame, event, argument):
        if (frame.f_code.co_name, frame.f_back.f_code.co_name) == ("__exit__", "added"):
            raise KeyboardInterrupt

    index, tracer = ss.Index.create(folder, specimens(3)), sys.gettrace()
    sys.settrace(interrupt)
    try:
        with pytest.raises(KeyboardInterrupt) as kept:
            index.add(specimen(3))
    finally:
        sys.settrace(tracer)
    with FileLock(folder / "shapeseek.lock", blocking=False):
        assert kept.traceback
    assert parts(index) == parts(specimens(4))


def test_no_sync_has_much_to_write(folder, monkeypatch):
    sizes = {}

    def sync(descriptor):
        status = os.fstat(descriptor)
        sizes.setdefault(status.st_ino, [0]).append(status.st_size)

    monkeypatch.setattr(os, "fsync", sync)
    monkeypatch.setattr("shapeseek.index._arrays.SYNCED_A_STEP", 5000)
    monkeypatch.setattr("shapeseek.index._writer.POINTS_A_TASK", 1)
    ss.Index.create(folder, specimens(40))
    assert max(np.diff(each).max() for each in sizes.values()) < 7000


def test_a_commit_comes_after_its_files_are_synced_and_is_synced_itself(folder, monkeypatch):
    index, events = ss.Index.create(folder, specimens(20)), []
    old = {path.stat().st_ino for path in folder.iterdir()}

    def sync(descriptor):
        events.append((os.fstat(descriptor).st_ino, len(ss.Index.open(folder))))

    monkeypatch.setattr(os, "fsync", sync)
    index.add(specimens(20, 21))
    new = {path.stat().st_ino for path in folder.iterdir() if path.suffix != ".lock"} - old
    assert len(new) == 7
    assert {(file, 20) for file in new} <= set(events)
    assert events[-2:] == [(folder.stat().st_ino, 20), (folder.stat().st_ino, 21)]
