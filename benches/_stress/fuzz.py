"""Index folders that are damaged at random."""

import argparse
import json
import os
import random
import re
import shutil
import tracemalloc
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import numpy as np

import shapeseek as ss
from shapeseek.index import _arrays

from .stock import deadline, hits, specimen

ODD_VALUES = [None, True, -1, 0, 1, 2, 2**31, 2**64, 0.5, float("nan"), "", "x", "\0", "../a", "O"]
ODD_VALUES += ["<f4", "<i8", ">f8", "|u1", [], [0], [-1, -2], [2**40, 2], [[1]], {}, {"a": 1}]


def damage_bytes(folder: Path) -> str:
    """What a disk, a copy or a careless hand does to one file."""
    path, other = random.sample(sorted(folder.glob("*.[nj]*")), 2)
    path = folder / "manifest.json" if random.random() < 0.25 else path
    data = bytearray(path.read_bytes())
    at = random.randrange(random.choice([min(128, len(data)), len(data)]))
    span = slice(at, at + random.choice([1, 8, 4096]))
    edits = {
        "a flipped bit": (slice(at, at + 1), [data[at] ^ 1 << random.randrange(8)]),
        "zeros": (span, bytes(len(data[span]))),
        "noise": (span, random.randbytes(len(data[span]))),
        "a hole": (span, b""),
        "an insertion": (slice(at, at), random.randbytes(8)),
        "a cut": (slice(at, None), b""),
        "another's bytes": (slice(None), other.read_bytes()),
    }
    how = random.choice(
        [*edits, *edits, "gone", "a folder", "a dead link", "a looped link", "vast"]
    )
    if how in edits:
        data[edits[how][0]] = edits[how][1]
        path.write_bytes(data)
    elif how == "vast":
        os.truncate(path, 1 << 29)
    else:
        path.unlink()
        if how == "a folder":
            path.mkdir()
        elif how != "gone":
            path.symlink_to("nowhere" if how == "a dead link" else path.name)
    return f"{path.name}: {how}"


def damage_fields(folder: Path) -> str:
    """What a faulty program writes: a wrong manifest under a right checksum."""
    fields = json.loads((folder / "manifest.json").read_bytes())
    del fields["crc32"]

    def places(holder: dict | list) -> Iterator[tuple[dict | list, object]]:
        for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
            yield holder, key
            if isinstance(holder[key], dict | list):
                yield from places(holder[key])

    every = list(places(fields))
    # Each kind of field is as likely as any other, although some are far more common.
    key = random.choice(sorted({key for _, key in every}, key=str))
    holder = random.choice([holder for holder, its in every if its == key])
    alike = [each[its] for each, its in every if type(each[its]) is type(holder[key])]
    value = json.loads(json.dumps(random.choice(random.choice([ODD_VALUES, alike]))))
    if random.random() < 0.15:
        del holder[key]
        value = "nothing"
    else:
        holder[key] = value
    fields["crc32"] = zlib.crc32(json.dumps(fields, sort_keys=True, separators=(",", ":")).encode())
    (folder / "manifest.json").write_text(json.dumps(fields))
    return f"{key} = {value!r:.60}"


def fuzz(folder: Path, given: argparse.Namespace) -> Iterator[str]:
    shapes = [specimen(number, when=(number, b"\xff")) for number in range(35)]
    known = {shape.id: shape for shape in [*shapes, specimen(99)]}
    scores = dict(zip(known, ss.pairwise(shapes[0], list(known.values()))[0].tolist(), strict=True))
    sound = ss.Index.create(folder / "sound", shapes[:28])
    sound.add(shapes[28:34])
    sound.add(shapes[34])
    sound.remove(["s5", "s9", "s30"])

    def use(index: ss.Index, expected: list[str] | None) -> None:
        """An altered manifest may rightly list other shapes, but it must be true to them."""
        ids = index.ids if expected is None else expected
        found = index.search(shapes[0], 99, background=shapes[10:20], threads=1)
        assert sorted(hits(found)) == sorted((id, scores[id]) for id in ids), "wrong scores"
        assert [shape.id for shape in index] == ids, "wrong ids"
        for shape in map(index.__getitem__, ids[:5]):
            assert shape.meta == known[shape.id].meta, "wrong metadata"
            assert np.array_equal(shape.points, known[shape.id].points), "wrong points"

    outcomes, path = Counter(), folder / "damaged"
    tracemalloc.start()
    for number in range(int(4000 * given.size)):
        random.seed(f"{given.seed} {number}")
        shutil.rmtree(path, ignore_errors=True)
        damage = damage_fields if number % 2 else damage_bytes
        how = damage(shutil.copytree(sound.path, path))
        tracemalloc.reset_peak()
        outcome = "refused on opening"
        try:
            # Large files are checked only as they are used. In half the cases, all count as large.
            at_once = 0 if number % 4 < 2 else _arrays.CHECKED_AT_ONCE
            with deadline(60), patch.object(_arrays, "CHECKED_AT_ONCE", at_once):
                index = ss.Index.open(path)
                outcome = "refused in use"
                use(index, None if number % 2 else sound.ids)
                ids = [*index.ids, *index.add(known["s99"])]
                index.compact()
                index.verify()
                use(ss.Index.open(path), ids)
                outcome = "answered rightly"
        except ss.ShapeError as error:
            if not re.match(
                f"{re.escape(str(path))}.*: .*(damaged: .|newer|not a saved)", str(error)
            ):
                yield f"case {number}, {how}: no cause in {error}"
        except BaseException as error:  # a panic is not an Exception
            if isinstance(error, KeyboardInterrupt):
                raise
            yield f"case {number}, {how}: {error!r:.200}"
        if (peak := tracemalloc.get_traced_memory()[1]) > 1e8:
            yield f"case {number}, {how}: {peak / 1e6:.0f} MB were allocated"
        outcomes[outcome] += 1
    tracemalloc.stop()
    print(" ", *(f"{times:,} {outcome};" for outcome, times in outcomes.most_common()))
