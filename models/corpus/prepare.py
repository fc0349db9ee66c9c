"""Turns the files that sources.tsv lists into a corpus, from local clones of their repositories."""

import argparse
import csv
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from models.common.glb import Glb
from models.corpus.convert import convert, extract
from models.corpus.simplify import simplify
from models.corpus.write import encode_glb

SOURCES = Path(__file__).with_name("sources.tsv")


def read_sources(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t"))


def _prepare_file(clone: Path, row: dict[str, str]) -> bytes:
    with TemporaryDirectory() as scratch:
        is_prop = row["set"] == "props"
        converted = convert(extract(clone, row["commit"], row["path"], Path(scratch)), is_prop)
        return converted.read_bytes() if is_prop else encode_glb(*simplify(Glb(converted)))


def prepare(checkouts: Path, out: Path, rows: list[dict[str, str]]) -> int:
    """Writes the files that `out` lacks, and each set's index. Returns how many it still lacks."""
    missing = set()
    for row in rows:
        clone, target = checkouts / row["repository"], out / row["set"] / row["file"]
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.exists() or clone in missing:
            continue
        if not clone.is_dir():
            missing.add(clone)
            print(f"Missing: git clone https://github.com/{row['repository']} {clone}", file=sys.stderr)
            continue
        try:
            # Renamed when whole, so that a stopped run leaves nothing that looks done.
            partial = target.with_suffix(".partial")
            partial.write_bytes(_prepare_file(clone, row))
            partial.replace(target)
            print(f"Wrote {target}")
        except (ValueError, LookupError, subprocess.TimeoutExpired) as error:
            print(f"Failed {row['set']}/{row['file']}: {error}", file=sys.stderr)
    done = [row for row in rows if (out / row["set"] / row["file"]).exists()]
    for name in {row["set"] for row in rows}:
        with (out / name / "index.tsv").open("w", encoding="utf-8", newline="") as lines:
            columns = [column for column in rows[0] if column != "set"]
            index = csv.DictWriter(lines, columns, extrasaction="ignore", delimiter="\t", lineterminator="\n")
            index.writeheader()
            index.writerows(row for row in done if row["set"] == name)
    return len(rows) - len(done)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", type=Path, help="holds each clone, at OWNER/NAME")
    parser.add_argument("out", type=Path, help="gets a folder for each set")
    parser.add_argument("--sources", type=Path, default=SOURCES, help="another list with the same columns")
    options = parser.parse_args()
    rows = read_sources(options.sources)
    if lacking := prepare(options.checkouts, options.out, rows):
        raise SystemExit(f"{lacking} of {len(rows)} files are not in the corpus.")


if __name__ == "__main__":
    main()
