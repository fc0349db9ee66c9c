"""A folder of rigged GLBs, weighted so that no one author or pack decides what is learned."""

import csv
import sys
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from models.common.core import Array
from models.common.glb import Glb
from models.common.rig import Rig

_HELD_OUT_ONE_IN = 7


@dataclass(frozen=True)
class Entry:
    path: Path
    rig: Rig
    kind: str  # from index.tsv, such as humanoid or fish; empty without one
    author: str
    pack: int  # files that share a skeleton, near enough

    @property
    def held_out(self) -> bool:
        """Whole packs are held out: validation inside a pack flatters."""
        return self.pack % _HELD_OUT_ONE_IN == 0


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
    return entries


def chances(entries: list[Entry]) -> Array:
    """A pack's share grows as the root of its size, and an author's more slowly than their packs."""
    files = Counter(entry.pack for entry in entries)
    packs = Counter(author for author, _ in {(entry.author, entry.pack) for entry in entries})
    odds = np.array([(files[entry.pack] * packs[entry.author]) ** -0.5 for entry in entries])
    shares: Array = odds / odds.sum()
    return shares
