"""Rigs meshes with a build of the `marrow` command."""

import json
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from models.common.core import ROOT, Array
from models.common.glb import Glb
from models.common.rig import Rig

MARROW = ROOT / "bin/marrow.js"


def rig_with_command(
    meshes: Sequence[tuple[Array, Array]], folder: Path, *flags: str, marrow: Path = MARROW
) -> tuple[list[dict[str, Any]], list[Rig]]:
    """The report and the rig of each mesh, given as positions and triangles. Files are left in `folder`."""
    paths = [folder / f"{number}.obj" for number in range(len(meshes))]
    for path, (positions, triangles) in zip(paths, meshes, strict=True):
        with path.open("w") as file:
            np.savetxt(file, positions, "v %.6g %.6g %.6g")
            np.savetxt(file, triangles + 1, "f %d %d %d")
    lines = subprocess.check_output(
        ["node", marrow, "rig", *paths, "--out-dir", folder / "out", "--json", *flags]
    )
    reports = {Path(report["file"]).name: report for report in map(json.loads, lines.splitlines())}
    return [reports[path.name] for path in paths], [
        Glb(folder / "out" / f"{path.stem}.glb").rig() for path in paths
    ]
