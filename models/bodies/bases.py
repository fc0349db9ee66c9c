"""Floors and plinths under any body."""

import numpy as np

from models.bodies.labels import Label, LabelledRig
from models.bodies.sculpt import BOXY, Part, Style, Y, held_by, join, stitches
from models.common.core import Array
from models.common.rig import Random, pick, turn, vary


def _under[R: LabelledRig](rig: R, base: Part, centre: Array) -> R:
    return rig.extended(base.positions + centre, base.triangles, np.eye(1, len(rig.names)), Label.BASE)


def on_plinth[R: LabelledRig](rig: R, rng: Random) -> R:
    """A disc, a slab, a stepped pedestal or a mound of rocks, which the feet sink into a little."""
    low, size = rig.positions.min(0), rig.size
    feet = rig.positions[rig.positions[:, 1] < low[1] + rng.uniform(0.1, 0.5) * size]
    centre = (feet.min(0) + feet.max(0)) / 2 * [1, 0, 1] + (low[1] + rng.uniform(0, 0.012) * size) * Y
    radii = np.ptp(feet, axis=0)[[0, 2]] / 2 * rng.uniform(1, 1.5) + rng.uniform(0.01, 0.12) * size
    radii = np.full(2, radii.max()) if rng.random() < 0.55 else radii
    height = size * np.exp(rng.uniform(np.log(0.012), np.log(0.35 if rng.random() < 0.3 else 0.1)))
    style = pick(rng, {Style(24): 5, BOXY: 4, Style(6): 1, Style(16, 4): 1})
    steps = rng.integers(1, 4)
    depths = np.repeat(np.linspace(0, height, steps + 1), 2)[1:-1] + np.arange(2 * steps) * 1e-4
    widths = np.repeat(np.cumprod([1, *rng.uniform(0.8, 1.25, steps - 1)]), 2)
    widths[-1] *= vary(rng, 0.06)
    base = style.tube(np.outer(-depths, Y), np.outer(widths, radii), held_by("Hips"))
    if rng.random() < 0.25:  # as a scan leaves it: open underneath
        base = Part(
            base.positions,
            base.triangles[(base.triangles < len(base.positions) - style.sides).all(1)],
            base.weights,
        )
    if rng.random() < 0.3:
        places = rng.uniform(-0.9, 0.9, (rng.integers(2, 14), 3)) * [radii[0], 0, radii[1]] - 0.02 * size * Y
        rocks = [Style(6).blob(place, size * rng.uniform(0.02, [0.12, 0.06, 0.12])) for place in places]
        base = join([base, *rocks])
    return _under(rig, base.placed(turn(rng.uniform(0, 90) * (rng.random() < 0.2) * Y), 0 * Y), centre)


def on_ground[R: LabelledRig](rig: R, rng: Random) -> R:
    """A sheet with no thickness, flat or uneven, up to several times as wide as the body is long."""
    low, high = rig.positions.min(0), rig.positions.max(0)
    half = rig.size * np.exp(rng.uniform(np.log(0.35), np.log(1.6))) * np.array([vary(rng, 0.15), 1])
    x, z = np.meshgrid(*[np.linspace(-1, 1, 7)] * 2)
    if rng.random() < 0.3:
        x, z = x * np.sqrt(1 - z**2 / 2), z * np.sqrt(1 - x**2 / 2)
    bumps = rng.normal(0, 0.01 * rig.size, x.shape) * (rng.random() < 0.25)
    positions = np.stack([x * half[0], bumps, z * half[1]], -1).reshape(-1, 3)
    centre = ((low + high) / 2 + rng.normal(0, 0.08 * half[1], 3)) * [1, 0, 1] + low[1] * Y
    return _under(rig, Part(positions, stitches(7, 7, False), np.zeros(0)), centre)
