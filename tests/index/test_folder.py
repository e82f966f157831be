"""Saving and opening, readers beside writers, and damage."""

import json
import os
import shutil
import subprocess
import sys
import threading
import tracemalloc
import zlib
from pathlib import Path

import numpy as np
import pytest
from stock import QUICK, contents, hits, parts, specimen, specimens

import shapeseek as ss
from shapeseek.index import _arrays, _derived, _manifest


def test_save_replaces_only_an_index_and_only_when_told(folder):
    ss.Index(specimens(3)).save(folder)
    (folder / "notes.txt").write_text("mine")
    reader = ss.Index.open(folder)
    reader.search(specimen(0), method=QUICK)
    with pytest.raises(ss.ShapeError, match="overwrite=True"):
        ss.Index(specimens(3, 5)).save(folder)
    ss.Index(specimens(3, 5)).save(folder, overwrite=True)
    assert parts(reader) == parts(specimens(3))
    reader.refresh()
    assert reader.search(specimen(4), 1, QUICK)[0].score == pytest.approx(1, abs=1e-4)
    reader.save(folder, overwrite=True)
    assert parts(ss.Index.open(folder)) == parts(specimens(3, 5))
    assert (folder / "notes.txt").read_text() == "mine"
    assert len(list(folder.glob("*.npy"))) == 6


@pytest.mark.parametrize("name", ["photo.png", "manifest.json", "points.npy", ".hidden"])
def test_save_never_touches_another_folder_or_a_file(folder, name):
    folder.mkdir()
    (folder / name).write_text("{}")
    for path in (folder, folder / name):
        with pytest.raises(ss.ShapeError, match="is not an index"):
            ss.Index(specimens(2)).save(path, overwrite=True)
        with pytest.raises(ss.ShapeError, match="is not a saved index"):
            ss.Index.open(path)
    assert [(path.name, path.read_text()) for path in folder.iterdir()] == [(name, "{}")]


def test_an_index_that_lost_its_manifest_is_not_taken_for_an_empty_folder(folder):
    ss.Index(specimens(2)).save(folder)
    (folder / "manifest.json").unlink()
    with pytest.raises(ss.ShapeError, match="overwrite=True"):
        ss.Index().save(folder)


def test_slips_with_paths_say_what_to_do(folder):
    with pytest.raises(ss.ShapeError, match="no such index"):
        ss.Index.open(folder)
    folder.mkdir()
    ss.Index(specimens(2)).save(folder)
    with pytest.raises(ss.ShapeError, match=r"Index\.open"):
        ss.Index(folder)


def test_an_index_among_files_is_not_read_as_outlines(folder):
    ss.Index(specimens(2)).save(folder)
    np.save(folder.parent / "outline.npy", specimen(0).points)
    assert [shape.id for shape in ss.read(folder.parent)] == ["outline.npy"]


def test_a_reader_keeps_its_view_until_it_refreshes(folder):
    writer = ss.Index.create(folder, specimens(10))
    reader = ss.Index.open(folder)
    writer.remove("s0")
    writer.add(specimens(10, 30))
    assert parts(reader) == parts(specimens(10))
    assert reader.search(specimen(0), 1, QUICK)[0].id == "s0"
    with pytest.raises(ss.ShapeError, match="same id"):
        reader.add(specimen(29))
    reader.refresh()
    assert parts(reader) == parts(specimens(1, 30))


def test_a_reader_that_a_merge_overtakes_opens_the_next_generation(folder, monkeypatch):
    writer, read = ss.Index.create(folder, specimens(2)), _manifest.read

    def overtaken(path):
        manifest = read(path)
        monkeypatch.undo()
        writer.add(specimens(2, 4))
        return manifest

    monkeypatch.setattr(_manifest, "read", overtaken)
    assert len(ss.Index.open(folder)) == 4


def test_writers_take_turns_and_readers_see_whole_adds(folder):
    ss.Index.create(folder)
    program = (
        "import sys, shapeseek as ss\n"
        "index = ss.Index.open(sys.argv[1])\n"
        "print(flush=True), input()\n"
        "for _ in range(15): index.add([[(0, 0), (4, 0), (0, 3)]] * 3)"
    )
    command, pipe = [sys.executable, "-c", program, folder], subprocess.PIPE
    writers = [subprocess.Popen(command, stdin=pipe, stdout=pipe) for _ in range(2)]
    for writer in writers:
        writer.stdout.readline()
    starts = [threading.Thread(target=writer.communicate, args=(b"\n",)) for writer in writers]
    for start in starts:
        start.start()
    while any(start.is_alive() for start in starts):
        assert len(list(ss.Index.open(folder))) % 3 == 0
    assert [writer.returncode for writer in writers] == [0, 0]
    assert ss.Index.open(folder).ids == [str(number) for number in range(90)]


def test_a_backup_that_has_grown_apart_is_not_searched_from_the_cache(folder, tmp_path):
    index = ss.Index.create(folder, specimens(5))
    ss.Index.open(shutil.copytree(folder, tmp_path / "backup")).add(specimen(6))
    index.add(specimen(5))
    index.search(specimen(0), method=QUICK)
    shutil.rmtree(folder)
    (tmp_path / "backup").rename(folder)
    index.refresh()
    assert index.search(specimen(6), 1, QUICK)[0].score == pytest.approx(1, abs=1e-4)


def test_the_shapes_of_a_folder_are_not_all_in_memory_at_once(folder, tmp_path, monkeypatch):
    monkeypatch.setattr("shapeseek.io._collect.SPOOLED_BYTES", 1)
    monkeypatch.setattr("shapeseek.index._intake.LOOKED_UP", 4)
    monkeypatch.setattr("shapeseek.index._writer.POINTS_A_TASK", 1)
    turn = np.linspace(0, 6, 10_000)
    outline = np.column_stack([np.cos(turn), 2 * np.sin(turn)])
    for number in range(100):
        np.save(tmp_path / f"{number}.npy", outline)
    ss.Index.create(folder, tmp_path / "0.npy")  # imports take memory too
    tracemalloc.start()
    index = ss.Index.create(folder, tmp_path / "*.npy", overwrite=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert parts(index) == parts(ss.read(tmp_path))
    assert peak < 30 * outline.nbytes


def test_scattered_shapes_of_a_large_file_are_read_rightly(sound, monkeypatch):
    monkeypatch.setattr(_arrays, "CHECKED_AT_ONCE", 0)
    found = ss.Index.open(sound).search(specimen(299), 3, QUICK, where={"base": 19})
    assert found[0].id == "s299"
    assert parts(m.shape for m in found) == parts(specimen(int(m.id[1:])) for m in found)


def test_compact_erases_what_was_removed(folder):
    index = ss.Index.create(folder, [*specimens(9), specimen(9).renamed("secret")])
    index.remove("secret")
    index.compact()
    assert not any(b"secret" in data for data in contents(folder).values())
    assert parts(ss.Index.open(folder)) == parts(specimens(9))


def test_the_files_are_as_documented(folder):
    index = ss.Index.create(folder, specimens(5))
    (segment,) = json.loads((folder / "manifest.json").read_text())["segments"]
    files = {
        kind: np.load(folder / segment[kind]["name"]) for kind in ("points", "labels", "table")
    }
    assert all(zlib.crc32(files[kind]) == segment[kind]["crc32"] for kind in files)
    first, second = files["table"][:2, :2].T
    np.testing.assert_array_equal(files["points"][first[0] : second[0]], specimen(1).points)
    assert json.loads(files["labels"][first[1] : second[1]].tobytes()) == ["s1", specimen(1).meta]
    assert index.info()["bytes"] == sum(path.stat().st_size for path in folder.glob("*.npy"))


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at:][1:]


DAMAGE = {
    "header": lambda data: flipped(data, 20),
    "middle": lambda data: flipped(data, (len(data) + 128) // 2),
    "end": lambda data: flipped(data, -2),
    "cut": lambda data: data[:-8],
    "emptied": lambda data: b"",
    "grown": lambda data: data + bytes(8),
    "deleted": None,
}


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    index = ss.Index.create(tmp_path_factory.mktemp("sound"), specimens(300))
    index.remove("s7")
    return index.path


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("kind", ["manifest", "points", "labels", "table", "signatures", "removed"])
def test_damage_is_refused_by_name(sound, folder, kind, damage, monkeypatch, two_stages):
    (path,) = shutil.copytree(sound, folder).glob(f"*{kind}.*")
    if DAMAGE[damage]:
        path.write_bytes(DAMAGE[damage](path.read_bytes()))
    else:
        path.unlink()
    before = contents(folder)

    def use(index):
        index.search(specimen(0), 1, QUICK)  # few enough hits to be shortlisted by signature
        list(index)

    for call in (lambda index: None, ss.Index.verify, ss.Index.compact, use):
        with pytest.raises(ss.ShapeError, match=f"{path.name}: .* damaged"):
            call(ss.Index.open(folder))
        monkeypatch.setattr(_arrays, "CHECKED_AT_ONCE", 0)  # from here on, as if it were large
    assert contents(folder) == before


@pytest.mark.parametrize("kind", ["manifest", "points"])
@pytest.mark.parametrize("make", [Path.mkdir, lambda path: path.symlink_to(path.name)])
def test_what_is_no_file_counts_as_missing(sound, folder, kind, make):
    (path,) = shutil.copytree(sound, folder).glob(f"*{kind}.*")
    path.unlink()
    make(path)
    with pytest.raises(ss.ShapeError, match=f"{path.name}: .* damaged: it is missing"):
        ss.Index.open(folder)


def swap(kind):
    def edit(fields):
        first, second = fields["segments"]
        first[kind], second[kind] = second[kind], first[kind]

    return edit


FAULTY = {
    "no field": lambda fields: fields.pop("generation"),
    "no file": lambda fields: fields["segments"][0].pop("points"),
    "no version": lambda fields: fields["segments"][0]["derived"]["sketches"].pop("version"),
    "version 0": lambda fields: fields.update(version=0),
    "a number for a list": lambda fields: fields.update(segments=3),
    "objects": lambda fields: fields["segments"][0]["points"].update(dtype="O"),
    "a path": lambda fields: fields["segments"][0]["points"].update(name="../a.points.npy"),
    "serials used again": lambda fields: fields.update(next_serial=2),
    "out of order": lambda fields: fields["segments"].reverse(),
    "listed twice": lambda fields: fields["segments"].append(fields["segments"][0]),
    **{f"another's {kind}": swap(kind) for kind in ("labels", "derived", "removed")},
}


@pytest.mark.parametrize("fault", FAULTY)
def test_a_wrong_manifest_with_a_right_checksum_is_refused(folder, fault):
    index = ss.Index.create(folder, specimens(24))
    index.add(specimens(24, 29))
    index.remove(["s20", "s25"])
    fields = json.loads((folder / "manifest.json").read_bytes())
    del fields["crc32"]
    FAULTY[fault](fields)
    fields["crc32"] = _manifest._checksum(fields)
    (folder / "manifest.json").write_text(json.dumps(fields))
    with pytest.raises(ss.ShapeError, match="damaged"):
        ss.Index.open(folder)


def test_a_newer_format_is_refused_by_name(sound, folder):
    path = shutil.copytree(sound, folder) / "manifest.json"
    path.write_text(path.read_text().replace('"version": 1', '"version": 2'))
    with pytest.raises(ss.ShapeError, match="catalogue: the index has the newer format version 2"):
        ss.Index.open(folder)


@pytest.fixture
def outdated(folder, monkeypatch):
    """An index from a release with other signatures, another table, and no sketches."""
    with monkeypatch.context() as patch:
        useless = _derived.Kind("earlier", lambda shapes, _: np.zeros((len(shapes), 3), np.float32))
        patch.setitem(_derived.KINDS, "signatures", useless)
        patch.setitem(_derived.KINDS, "forgotten", useless._replace(version="1"))
        patch.delitem(_derived.KINDS, "sketches")
        ss.Index.create(folder, specimens(300)).remove("s7")
    return folder


def finds_what_a_new_index_does(index):
    found = [each.search(specimen(400), 5, QUICK) for each in (index, ss.Index(list(index)))]
    return hits(found[0]) == hits(found[1])


def test_outdated_signatures_are_rebuilt_once(outdated, two_stages):
    assert finds_what_a_new_index_does(ss.Index.open(outdated))
    assert b"earlier" not in contents(outdated)["manifest.json"]
    assert finds_what_a_new_index_does(ss.Index.open(outdated))


def test_outdated_signatures_are_rebuilt_in_a_merge(outdated, two_stages):
    ss.Index.open(outdated).add(specimens(300, 400))
    assert b"earlier" not in contents(outdated)["manifest.json"]
    assert finds_what_a_new_index_does(ss.Index.open(outdated))


def test_outdated_signatures_are_rebuilt_on_a_read_only_folder(outdated, two_stages, monkeypatch):
    def read_only(opener, writes):  # permissions would not stop the superuser
        def guarded(path, *rest, **options):
            if Path(path).parent == outdated and writes(*rest or [options.get("mode", "r")]):
                raise PermissionError(13, "read-only", str(path))
            return opener(path, *rest, **options)

        return guarded

    before = contents(outdated)
    monkeypatch.setattr(os, "open", read_only(os.open, lambda flags, *_: flags & os.O_RDWR))
    monkeypatch.setattr(Path, "open", read_only(Path.open, lambda mode, *_: mode[0] != "r"))
    assert finds_what_a_new_index_does(ss.Index.open(outdated))
    assert contents(outdated) == before
