import pytest

import shapeseek as ss


@pytest.fixture(autouse=True)
def _no_waiting_for_the_disk(monkeypatch):
    """Only a power cut could tell. `test_crashes.py` checks what is synced, and when."""
    monkeypatch.setattr("os.fsync", lambda descriptor: None)


@pytest.fixture(params=["memory", "disk"])
def make(request, tmp_path):
    """Makes an index of some shapes: once in memory and once on disk."""
    folders = (tmp_path / f"index-{number}" for number in range(100))
    if request.param == "memory":
        return ss.Index
    return lambda shapes=(): ss.Index.create(next(folders), shapes)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "catalogue"


@pytest.fixture
def two_stages(monkeypatch):
    """Makes an index of a few hundred shapes count as large."""
    for method in (ss.methods.Method, ss.methods.SmithWaterman):
        monkeypatch.setattr(method, "_signatures_from", 0)
    monkeypatch.setattr(ss.methods.Partial, "_sketches_from", 0)
    monkeypatch.setattr("shapeseek.index._shortlists.SHORTEST", 48)
