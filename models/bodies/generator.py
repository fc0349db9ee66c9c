"""Draws one labelled body: a person, an animal or an object, an artist's or a generated one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from models.animal.standard import find_slots
from models.bodies.animals.animal import Animal, label_animal
from models.bodies.animals.plans import HELD_OUT_PLANS, PLANS, make_creature
from models.bodies.animals.postures import posture
from models.bodies.bases import on_ground, on_plinth
from models.bodies.builds import FAMILIES, HELD_OUT_FAMILIES
from models.bodies.drapes import drape
from models.bodies.figure import INDEX, NAMES, Figure, below
from models.bodies.finish import damage, generated_surface, warp
from models.bodies.labels import UNLABELLED, Kind, Label, LabelledRig
from models.bodies.objects import make_object
from models.bodies.outfits import dress
from models.bodies.people import make_person
from models.bodies.poses import pose, reproportion
from models.bodies.props import choose_hands, hold
from models.bodies.relief import encrust
from models.bodies.sculpt import Part
from models.bodies.standardise import standardise
from models.bodies.swaps import swap_head, swap_limbs
from models.common.core import Array
from models.common.corpus import Entry, chances
from models.common.rig import Random, Rig, bend, pick, reshape
from models.creatures.organs import Organ

# Shares of the examples. A source with no rig gives its share to the generator.
SHARES = {"artist's person": 24, "person": 32, "artist's animal": 14, "animal": 27, "object": 3}
_FUSED, _ON_PLINTH, _ON_GROUND = 0.55, 0.1, 0.04

_CREATURES = (Kind.LEGLESS, Kind.BIPED, Kind.QUADRUPED, Kind.HEXAPOD, Kind.OCTOPOD)  # by pairs of legs
_KINDS = {
    "humanoid": (Kind.HUMANOID,),
    "quadruped": (Kind.QUADRUPED,),
    "biped-creature": (Kind.BIPED,),
    "bird": (Kind.BIPED, Kind.LEGLESS),
    "fish": (Kind.LEGLESS,),
    "serpent": (Kind.LEGLESS,),
    "insect": (Kind.HEXAPOD, Kind.OCTOPOD),
}
_USUAL_COVERINGS: dict[str, dict[str, float]] = {
    "hulk": {"boulders": 3, "spikes": 2, "plates": 1},
    "mech": {"armour": 1},
}
_NECK = np.arange(len(NAMES)) == INDEX["Neck"]
_HANDS = below("LeftHand") | below("RightHand")
_EXTREMITIES = [INDEX["LeftHand"], INDEX["LeftFoot"]]


@dataclass(frozen=True)
class Body:
    """It stands on Y and faces +Z."""

    rig: LabelledRig  # in pieces, as it was built
    positions: Array  # with `triangles`, the finished mesh
    triangles: Array
    kinds: Sequence[Kind]  # any of which is right
    is_fused: bool
    is_artists: bool  # then its labels follow its weights, and clothes and hair may pass for flesh
    slots: Array | None = None  # of a legged animal's standard skeleton


class _Pool[R: Rig]:
    def __init__(self, pairs: list[tuple[Entry, R]], favour: Sequence[float]) -> None:
        self.pairs = pairs
        odds = chances([entry for entry, _ in pairs]) * favour
        self.odds = odds / odds.sum()

    def __bool__(self) -> bool:
        return bool(self.pairs)

    def draw(self, rng: Random) -> tuple[Entry, R]:
        pair: tuple[Entry, R] = self.pairs[rng.choice(len(self.pairs), p=self.odds)]
        return pair


class Generator:
    """Draws from the authors and families that are learned from, or from those that are `held_out`."""

    def __init__(
        self, entries: Sequence[Entry], motion: Array, props: Sequence[Part] = (), held_out: bool = False
    ) -> None:
        self.motion, self.props = motion, props
        self.families, self.plans = (HELD_OUT_FAMILIES, HELD_OUT_PLANS) if held_out else (FAMILIES, PLANS)
        own = [entry for entry in entries if entry.held_out == held_out]
        found = [(entry, standardise(entry.rig) if entry.kind in ("humanoid", "") else None) for entry in own]
        figures = [(entry, figure) for entry, figure in found if figure]
        # The more joints and triangles an artist placed, the more carefully, as a rule.
        self.figures = _Pool(
            figures,
            [
                (0.6 + figure.known[_EXTREMITIES].mean()) ** 2
                * np.clip(len(figure.triangles) / 3000, 0.5, 1.5)
                for _, figure in figures
            ],
        )
        animals = [(entry, label_animal(entry.rig, entry.kind)) for entry, figure in found if not figure]
        # A few boxes teach less than a modelled animal, and a fish less than a quadruped.
        favour = [
            min(len(animal.triangles) / 600, 1) * (2.5 if entry.kind == "quadruped" else 1)
            for entry, animal in animals
        ]
        self.animals = _Pool(animals, favour)

    def draw(self, rng: Random, shares: dict[str, int] = SHARES) -> Body:
        source = pick(rng, shares)
        rig: LabelledRig
        kinds: Sequence[Kind]
        slots = None
        if source.endswith("person"):
            is_artists = source != "person" and bool(self.figures)
            rig, kinds = self._person(rng, is_artists), (Kind.HUMANOID,)
        elif source.endswith("animal"):
            is_artists = source != "animal" and bool(self.animals)
            rig, kinds, slots = self._animal(rng, is_artists)
        else:
            rig, kinds, is_artists = _object(rng), (Kind.OBJECT,), False
        if source != "object" and rng.random() < _ON_PLINTH:
            rig = on_plinth(rig, rng)
        rig = warp(rig, rng) if rng.random() < 0.5 else rig
        is_fused = rng.random() < _FUSED
        rig = damage(rig, rng) if not is_fused and rng.random() < 0.15 else rig
        positions, triangles = generated_surface(rig, rng) if is_fused else (rig.positions, rig.triangles)
        if source != "object" and rng.random() < _ON_GROUND:
            vertices, faces = len(rig.positions), len(rig.triangles)
            rig = on_ground(rig, rng)
            triangles = np.r_[triangles, rig.triangles[faces:] - vertices + len(positions)]
            positions = np.r_[positions, rig.positions[vertices:]]
        return Body(rig, positions, triangles, kinds, is_fused, is_artists, slots)

    def _with_other_head[R: LabelledRig](self, rig: R, neck: Array, rng: Random, is_animals: bool) -> R:
        if is_animals and self.animals:
            entry, animal = self.animals.draw(rng)
            suits = entry.kind in ("quadruped", "biped-creature", "bird")
            return swap_head(rig, neck, animal, animal.organs == Organ.NECK, rng) if suits else rig
        return swap_head(rig, neck, self.figures.draw(rng)[1], _NECK, rng) if self.figures else rig

    def _person(self, rng: Random, is_artists: bool) -> Figure:
        family = "" if is_artists else pick(rng, self.families)
        figure = self.figures.draw(rng)[1] if is_artists else make_person(rng, family)
        if self.figures and rng.random() < 0.14:
            figure = swap_limbs(figure, self.figures.draw(rng)[1], rng)
        if rng.random() < 0.25:
            figure = self._with_other_head(figure, _NECK, rng, is_animals=rng.random() < 0.4)
        figure = reproportion(figure, rng, rng.uniform(0.02, 0.32) if is_artists else 0.03)
        richness = rng.uniform(0, 1.5) if rng.random() < (0.65 if is_artists else 0.9) else 0
        figure = dress(figure, rng, richness)
        if family in _USUAL_COVERINGS and rng.random() < 0.5:
            figure = encrust(figure, rng, _HANDS, _USUAL_COVERINGS[family])
        elif rng.random() < 0.45 * richness:
            figure = encrust(figure, rng, _HANDS)
        hands = choose_hands(rng, 0.25)
        figure = drape(pose(figure, self.motion, rng, hands), rng, min(1.2, 1.5 * richness))
        return hold(figure, rng, hands, self.props)

    def _animal(self, rng: Random, is_artists: bool) -> tuple[Animal, Sequence[Kind], Array | None]:
        kinds: Sequence[Kind]
        if is_artists:
            entry, animal = self.animals.draw(rng)
            animal, kinds = reshape(animal, rng, rng.uniform(0, 0.3)), _KINDS.get(entry.kind, _CREATURES)
            if entry.kind == "humanoid":  # whose limbs have no usual names
                unlabelled = np.full_like(animal.labels, UNLABELLED)
                return replace(bend(animal, rng, 10), labels=unlabelled), kinds, None
        else:
            animal = label_animal(make_creature(rng, self.plans), "generated")
            kinds = (_CREATURES[len(animal.hind_legs + animal.forelegs) // 2],)
        slots = find_slots(animal)
        if kinds[0] in (Kind.BIPED, Kind.QUADRUPED):
            neck = animal.organs == Organ.NECK
            animal = (
                self._with_other_head(animal, neck, rng, is_animals=True) if rng.random() < 0.2 else animal
            )
            if is_artists and rng.random() < 0.3:
                animal = _with_big_head(animal, rng)
        animal = encrust(animal, rng) if rng.random() < 0.35 else animal
        return posture(animal, rng), kinds, slots


def _with_big_head(animal: Animal, rng: Random) -> Animal:
    """A cartoon of it: short, plump and top-heavy."""
    linear = np.tile(
        np.diag([rng.uniform(1, 1.6), rng.uniform(0.8, 1.1), rng.uniform(0.65, 1)]), (len(animal.names), 1, 1)
    )
    for root in animal.roots(Organ.HEAD):
        linear[animal.below(root)] = rng.uniform(1.3, 2.4) * np.diag([1.2, 1.1, 0.85])
    return animal.moved(linear)


def _object(rng: Random) -> LabelledRig:
    part = make_object(rng)
    labels = np.full(len(part.positions), Label.TRUNK)
    return LabelledRig(
        part.positions,
        part.triangles,
        part.weights[:, :1],
        ["root"],
        np.array([-1]),
        np.zeros((1, 3)),
        labels,
    )
