"""A folder of rigged GLBs, weighted so that no one author or pack decides what is learned."""

import csv
import sys
import zlib
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from models.common.core import Array
from models.common.glb import Glb
from models.common.rig import Rig

_HELD_OUT_ONE_IN = 6
_MOST_HELD_OUT = 0.1  # of the files, for one author


@dataclass(frozen=True)
class Entry:
    path: Path
    rig: Rig
    kind: str  # from index.tsv, such as humanoid or fish; empty without one
    author: str
    pack: int  # files that share a skeleton, near enough
    held_out: bool = False  # for validation: all of an author's files or none, since their habits flatter


def read_corpus(folder: Path) -> list[Entry]:
    """Y is up and +Z is front. An optional index.tsv gives each `file` a `kind` and an `author`."""
    rows: dict[str, dict[str, str]] = {}
    if (index := folder / "index.tsv").exists():
        with index.open(encoding="utf-8-sig", newline="") as lines:
            rows = {row["file"]: row for row in csv.DictReader(lines, delimiter="\t")}
    entries = []
    for path in sorted(folder.rglob("*.glb")):
        try:
            rig = Glb(path).rig()
        except (ValueError, KeyError) as error:
            print(f"Skipping {path.name}: {error}", file=sys.stderr)
            continue
        row = rows.get(path.relative_to(folder).as_posix(), {})
        author = row.get("author", "")
        pack = zlib.crc32(" ".join([author, *sorted(rig.names)[:8]]).encode())
        if len(rig.triangles):
            entries.append(Entry(path, rig, row.get("kind", ""), author, pack))
    if not entries:
        raise SystemExit(f"{folder} holds no rigged GLB.")
    # Without authors, a pack stands for one.
    makers = [entry.author.partition(" (")[0] or str(entry.pack) for entry in entries]
    files = Counter(makers)
    return [
        replace(
            entry,
            held_out=zlib.crc32(maker.encode()) % _HELD_OUT_ONE_IN == 0
            and files[maker] <= _MOST_HELD_OUT * len(entries),
        )
        for entry, maker in zip(entries, makers, strict=True)
    ]


def chances(entries: list[Entry]) -> Array:
    """A pack's share grows as the root of its size, and an author's more slowly than their packs."""
    files = Counter(entry.pack for entry in entries)
    packs = Counter(author for author, _ in {(entry.author, entry.pack) for entry in entries})
    odds = np.array([(files[entry.pack] * packs[entry.author]) ** -0.5 for entry in entries])
    shares: Array = odds / odds.sum()
    return shares
