"""The proportions of generated humanoids, by family."""

from dataclasses import dataclass

import numpy as np

from models.common.rig import Random, pick, vary

# In the order of Build's first thirteen fields.
_MEASURES = {
    "adult":  [0.52, 0.315, 0.045, 0.12, 0.30, 0.105, 0.145, 0.088, 0.074, 0.092, 0.064, 0.048, 0.028],
    "chibi":  [0.31, 0.27, 0.030, 0.39, 0.22, 0.110, 0.160, 0.095, 0.095, 0.100, 0.078, 0.048, 0.032],
    "mascot": [0.19, 0.31, 0.020, 0.47, 0.20, 0.090, 0.150, 0.135, 0.160, 0.160, 0.135, 0.075, 0.050],
    "dwarf":  [0.33, 0.42, 0.020, 0.22, 0.29, 0.140, 0.200, 0.185, 0.195, 0.185, 0.150, 0.088, 0.066],
    "goblin": [0.39, 0.32, 0.030, 0.26, 0.34, 0.150, 0.200, 0.105, 0.090, 0.095, 0.075, 0.047, 0.033],
    "brute":  [0.44, 0.40, 0.035, 0.125, 0.38, 0.160, 0.190, 0.165, 0.115, 0.120, 0.105, 0.070, 0.058],
    "hulk":   [0.35, 0.52, 0.020, 0.14, 0.50, 0.220, 0.230, 0.260, 0.165, 0.160, 0.170, 0.095, 0.100],
    "mech":   [0.48, 0.40, 0.020, 0.11, 0.45, 0.150, 0.260, 0.210, 0.110, 0.150, 0.150, 0.075, 0.068],
    "droid":  [0.47, 0.29, 0.050, 0.19, 0.44, 0.140, 0.190, 0.105, 0.055, 0.075, 0.075, 0.028, 0.023],
    "stick":  [0.54, 0.27, 0.045, 0.15, 0.37, 0.090, 0.120, 0.045, 0.028, 0.042, 0.030, 0.016, 0.012],
    "alien":  [0.47, 0.25, 0.100, 0.20, 0.43, 0.160, 0.170, 0.060, 0.085, 0.075, 0.070, 0.026, 0.017],
    "barrel": [0.27, 0.55, 0.015, 0.16, 0.33, 0.120, 0.190, 0.190, 0.250, 0.210, 0.200, 0.045, 0.034],
}  # fmt: skip

# How often each is drawn. No network learns from those that are held out.
FAMILIES: dict[str, float] = {
    "adult": 20, "chibi": 13, "mascot": 13, "dwarf": 8, "goblin": 8, "brute": 9, "hulk": 10, "mech": 7,
    "droid": 7, "stick": 5,
}  # fmt: skip
HELD_OUT_FAMILIES: dict[str, float] = {"alien": 1, "barrel": 1}


@dataclass(frozen=True)
class Build:
    """Lengths, half-widths and radii, for a figure about one unit tall."""

    leg: float
    torso: float
    neck: float
    head: float
    arm: float
    hand: float
    foot: float
    chest: float
    waist: float
    pelvis: float
    depth: float
    thigh: float
    biceps: float
    elbow: float  # the share of the way from shoulder to wrist
    flare: float  # how much a limb widens to its end
    stoop: float  # 0 to 1: how far the head is sunk between the shoulders

    @classmethod
    def random(cls, rng: Random, family: str) -> "Build":
        """The family's measures, blended with another's, then varied."""
        share = 0.5 * rng.random() ** 2
        other = _MEASURES[pick(rng, FAMILIES)]
        measures = np.exp((1 - share) * np.log(_MEASURES[family]) + share * np.log(other))
        wild = rng.uniform(0.4, 1.2)
        spreads = [0.12, 0.1, 0.35, 0.15, 0.12, 0.22, 0.2, 0.14, 0.2, 0.13, 0.15, 0.17, 0.22]
        measures *= [vary(rng, wild * spread) for spread in spreads]
        measures[7:] *= vary(rng, 0.14 * wild)
        is_machine = family in ("mech", "droid")
        traits = [
            rng.uniform(0.36, 0.56) if is_machine else rng.normal(0.515, 0.025),
            rng.uniform(1, 2.4 if is_machine else 1.8) if is_machine or family in ("hulk", "mascot") else 1,
            rng.random() * (rng.random() < {"hulk": 0.9, "mech": 0.6, "brute": 0.4}.get(family, 0.04)),
        ]
        return cls(*np.r_[measures, traits])
