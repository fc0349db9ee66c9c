"""Builds a creature from chains of joints and the flesh around them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import PchipInterpolator

from models.bodies.figure import FLIP
from models.bodies.labels import UNLABELLED, LabelledRig
from models.bodies.sculpt import Part, Style, X, along_line, held_by, join, membrane
from models.common.core import Array
from models.common.rig import Random, vary
from models.creatures.organs import Organ

_RINGS = 13


def curve(points: ArrayLike, count: int) -> Array:
    """A smooth line through rows of any width."""
    rows = np.asarray(points, float)
    return np.asarray(PchipInterpolator(np.linspace(0, 1, len(rows)), rows)(np.linspace(0, 1, count)))


class Sketch:
    """It stands on Y and faces +Z. Flesh is held by the chain that was added last, unless told otherwise."""

    def __init__(self, rng: Random) -> None:
        self.rng, self.style = rng, Style.random(rng)
        self.density = vary(rng, 0.3)  # an artist's taste for joints
        self.joints: list[Array] = []
        self.parents: list[int] = []
        self.names: list[str] = []
        self._flesh: list[tuple[Part, Sequence[int]]] = []
        self._last: list[int] = []
        self._label = UNLABELLED

    def bones(self, usual: float, least: int = 1) -> int:
        return max(least, round(usual * self.density * vary(self.rng, 0.1)))

    def wants(self, chance: float) -> bool:
        """Whether this artist bothers with a minor part."""
        return self.rng.random() < chance * self.density**2

    def chain(self, parent: int, organ: Organ, points: ArrayLike, has_tip: bool = True) -> list[int]:
        """The joints that deform, which leaves out the last point if it is a tip."""
        first = len(self.joints)
        for point in np.asarray(points, float):
            self.joints.append(point)
            self.parents.append(parent)
            self.names.append(organ.name.lower())
            parent = len(self.joints) - 1
        self.names[-1] += "_end" * has_tip
        self._last = list(range(first, len(self.joints) - has_tip))
        return self._last

    def along(self, parent: int, organ: Organ, line: ArrayLike, bones: int) -> list[int]:
        """A chain that divides a smooth line evenly."""
        dense = curve(line, 40)
        arcs = np.r_[0, np.linalg.norm(np.diff(dense, axis=0), axis=1).cumsum()]
        places = np.interp(np.linspace(0, arcs[-1], bones + 1), arcs, np.arange(len(arcs)))
        return self.chain(parent, organ, along_line(dense, places))

    def nearest(self, joints: Sequence[int], point: Array) -> int:
        return min(joints, key=lambda joint: float(np.linalg.norm(self.joints[joint] - point)))

    def add(self, part: Part, holders: Sequence[int] = ()) -> None:
        self._flesh.append(
            (part if self._label == UNLABELLED else part.labelled(self._label), holders or self._last)
        )

    def tube(self, line: ArrayLike, radii: ArrayLike, across: Array = X, holders: Sequence[int] = ()) -> None:
        """`radii` are spread along it: one number each, or two, towards `across` and the other way."""
        rings = max(_RINGS, 2 * len(np.asarray(line)) - 1)
        self.add(self.style.tube(curve(line, rings), curve(radii, rings), held_by("Hips"), across), holders)

    def blob(self, centre: Array, radii: ArrayLike, holders: Sequence[int] = ()) -> None:
        self.add(self.style.blob(centre, radii), holders)

    def sheet(self, edge: ArrayLike, other_edge: ArrayLike, holders: Sequence[int] = ()) -> None:
        """A membrane with no thickness between two lines."""
        self.add(membrane(curve(edge, 7), curve(other_edge, 7)), holders)

    @contextmanager
    def labelled(self, label: int) -> Iterator[None]:
        """Whatever is added inside has this label, whichever joints hold it."""
        self._label = label
        yield
        self._label = UNLABELLED

    @contextmanager
    def paired(self) -> Iterator[None]:
        """Whatever is added inside, on the left, is repeated on the right."""
        first, first_flesh = len(self.joints), len(self._flesh)
        yield
        count = len(self.joints) - first

        def twin(joint: int) -> int:
            return joint + count * (joint >= first)

        self.joints += [joint * FLIP for joint in self.joints[first:]]
        self.parents += [twin(parent) for parent in self.parents[first:]]
        self.names += self.names[first:]
        self._flesh += [(part.mirrored(), [*map(twin, held)]) for part, held in self._flesh[first_flesh:]]

    def rig(self) -> LabelledRig:
        """The weights serve only to pose it. `label_animal` fills in the labels that follow from them."""
        joints, parents = np.array(self.joints), np.array(self.parents)
        ends = joints.copy()
        ends[parents[:0:-1]] = joints[:0:-1]  # the first child's place
        mesh = join([part for part, _ in self._flesh])
        blocks = []
        for part, holders in self._flesh:
            middles = (joints[holders] + ends[holders]) / 2
            nearness = (np.linalg.norm(part.positions[:, None] - middles, axis=2) + 1e-3) ** -6
            blocks.append(np.zeros((len(nearness), len(joints)), np.float32))
            blocks[-1][:, holders] = nearness / nearness.sum(1, keepdims=True)
        weights, labels = np.concatenate(blocks), np.asarray(mesh.labels)
        return LabelledRig(mesh.positions, mesh.triangles, weights, self.names, parents, joints, labels)
