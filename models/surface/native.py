"""The core keeps one labelled body, for which the skin stage and the token method then work."""

from pathlib import Path

from models.common.core import call
from models.common.rig import Rig
from models.common.runtime import run_model


def open_labelled(mesh: Rig, models: Path) -> None:
    """It stands on Y and faces +Z. `models` holds the surface network."""
    if cloud := call("body_open", positions=mesh.positions, triangles=mesh.triangles):
        call("body_label", **run_model(models / "surface.onnx", cloud))
