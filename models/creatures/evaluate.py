"""Prints how near the rig transformer's skeletons are to artists', on the creatures of a folder."""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.spatial import cKDTree

from models.common.anatomy import find_tips
from models.common.core import ROOT
from models.common.corpus import chances, read_corpus
from models.common.rig import Rig
from models.creatures.native import open_body
from models.creatures.sampling import Networks, from_files, ranked_rigs, sample
from models.creatures.skeletons import deforming_joints


def compare(rig: Rig, artist: Rig) -> tuple[float, float]:
    """The chamfer distance between joints, in percent of the body's size, and the ratio of their counts."""
    ours, theirs = rig.joints[~find_tips(rig)], artist.joints[deforming_joints(artist)]
    both = cKDTree(theirs).query(ours)[0].mean() + cKDTree(ours).query(theirs)[0].mean()
    return float(50 * both / artist.size), len(ours) / len(theirs)


def measure(artist: Rig, networks: Networks, seed: int = 0) -> dict[str, tuple[float, ...]]:
    """`compare`, and for sampled rigs the reward too."""
    open_body(artist, artist.joints)
    rewards = sample(networks, seed)
    totals = rewards["total"][np.argsort(-rewards["score"], kind="stable")]
    rigs = ranked_rigs(artist)
    rows = [(*compare(rigs[str(rank)][0], artist), total) for rank, total in enumerate(totals)]
    geometric = compare(rigs["guess"][0], artist)
    return {"geometric": geometric, "one sample": tuple(np.mean(rows, 0)), "best sample": rows[0]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rigs", type=Path, help="a folder of rigged GLBs")
    parser.add_argument("--models", type=Path, default=ROOT / "models/shipped")
    parser.add_argument("--held-out", action="store_true", help="only the packs that training never sees")
    parser.add_argument("--seeds", type=int, default=1)
    options = parser.parse_args()
    entries = [each for each in read_corpus(options.rigs) if each.kind != "humanoid"]
    entries = [entry for entry in entries if entry.held_out or not options.held_out]
    rows = defaultdict(list)
    for entry in entries:
        for seed in range(options.seeds):
            for name, figures in measure(entry.rig, from_files(options.models), seed).items():
                rows[name].append(figures)
    print(f"{'':12} j2j, joints ratio, reward")
    for name, table in rows.items():
        means = np.average(table, 0, chances(entries).repeat(options.seeds))
        print(f"{name:12}", *(f"{mean:.2f}" for mean in means))


if __name__ == "__main__":
    main()
