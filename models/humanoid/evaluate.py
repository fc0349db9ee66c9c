"""Prints how well the command rigs humanoids of the authors and families that are held out of training."""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from models.bodies.figure import NAMES, Figure
from models.bodies.labels import Label
from models.bodies.sources import add_sources, read_generators
from models.common.command import MARROW, rig_with_command
from models.common.core import Array
from models.common.rig import Rig
from models.humanoid.labels import JOINTS, LIMBS

_MISSING = 25  # percent, for a joint that the rig lacks
_USABLE = 6  # percent, for the worst joint


def limb_errors(rig: Rig, figure: Figure) -> Array:
    """Of the shoulders, elbows, wrists, hips, knees and ankles, in percent of the figure's longest side."""
    size = np.ptp(figure.positions[figure.labels != Label.BASE], axis=0).max()
    found = dict(zip(rig.names, rig.joints, strict=True))
    wanted = {
        f"mixamorig:{NAMES[JOINTS[at]]}": figure.joints[JOINTS[at]]
        for at in LIMBS
        if figure.known[JOINTS[at]]
    }
    return np.array(
        [
            100 * np.linalg.norm(found[name] - at) / size if name in found else _MISSING
            for name, at in wanted.items()
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rigs", type=Path, help="a folder of rigged GLBs")
    add_sources(parser)
    parser.add_argument("--count", type=int, default=40, help="of artists' figures, and of generated ones")
    parser.add_argument("--marrow", type=Path, default=MARROW, help="another build's bin/marrow.js")
    options = parser.parse_args()
    generator = read_generators(options)[1]
    for source in ("artist's person", "person"):
        bodies = [generator.draw(np.random.default_rng([1, n]), {source: 1}) for n in range(options.count)]
        with tempfile.TemporaryDirectory() as folder:
            meshes = [(body.positions, body.triangles) for body in bodies]
            reports, rigs = rig_with_command(meshes, Path(folder), marrow=options.marrow)
        errors = [
            limb_errors(rig, body.rig)
            for rig, body in zip(rigs, bodies, strict=True)
            if isinstance(body.rig, Figure)
        ]
        figures = {
            "oriented": [
                100 * ((r["body"], r["up"], r["front"]) == ("humanoid", "+y", "+z")) for r in reports
            ],
            "limbs": [each.mean() for each in errors],
            "usable": [100 * (each.max() < _USABLE) for each in errors],
        }
        print(
            f"{source}:", *(f"{name} {np.mean(values):.3g}" for name, values in figures.items()), flush=True
        )


if __name__ == "__main__":
    main()
