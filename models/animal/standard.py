"""The standard skeleton of a legged animal, and where it lies on any other rig of one."""

from dataclasses import dataclass

import numpy as np

from models.bodies.animals.animal import Animal
from models.bodies.labels import UNLABELLED, Label
from models.common.core import Array
from models.creatures.organs import Organ

_LEG = (0, 0.32, 0.6, 0.85, 1)  # hip, knee, hock, ball and toe, as shares of its length
_SNAP = 0.12  # of a chain's length: an artist's joint this near is taken as it is
_GIRDLE = 0.65  # a first joint this much nearer the middle than the second is a hip or collar bone
_HEAD_REACH = 1.8  # times the way from its joint to the middle of its flesh


@dataclass(frozen=True)
class Chain:
    name: str
    parent: str  # the chain that it hangs from
    shares: tuple[float, ...]
    labels: tuple[Label, ...]  # that its flesh may have


def _pair(name: str, parent: str, shares: tuple[float, ...], left: Label) -> list[Chain]:
    right = Label[left.name.replace("_L", "_R")] if left.name.endswith("_L") else left
    return [Chain(f"{name}_L", parent, shares, (left,)), Chain(f"{name}_R", parent, shares, (right,))]


# As in wasm/skeleton/animal_chains.h. Every chain but the first two ends in a tip.
CHAINS = [
    Chain("spine", "", (0, 0.28, 0.55, 0.8), (Label.TRUNK, Label.LOAD)),
    Chain("neck", "spine", (0, 0.5), (Label.HEAD, Label.HAIR)),
    Chain("head", "neck", (0, 1), (Label.HEAD, Label.HAIR, Label.HORN)),
    Chain("jaw", "head", (0, 1), ()),
    Chain("tail", "spine", tuple(np.linspace(0, 1, 7)), (Label.TAIL,)),
    *_pair("hind", "spine", _LEG, Label.LEG_L),
    *_pair("fore", "spine", _LEG, Label.FORELEG_L),
    *_pair("second", "spine", _LEG, Label.LEG_L),
    *_pair("third", "spine", _LEG, Label.LEG_L),
    *_pair("arm", "spine", (0, 0.38, 0.74, 1), Label.ARM_L),
    *_pair("wing", "spine", (0, 0.24, 0.52, 0.77, 1), Label.WING_L),
    *_pair("ear", "head", (0, 1), Label.EAR),
]
_STARTS = np.cumsum([0, *(len(chain.shares) for chain in CHAINS)])
SLOTS = {chain.name: np.arange(_STARTS[at], _STARTS[at + 1]) for at, chain in enumerate(CHAINS)}
COUNT = int(_STARTS[-1])


def _root(chain: Chain) -> int:
    is_first = chain.parent == "head" or chain.name.startswith(("tail", "hind"))
    return int(SLOTS[chain.parent][0 if is_first else -1]) if chain.parent else -1


PARENTS = [parent for chain in CHAINS for parent in (_root(chain), *SLOTS[chain.name][:-1].tolist())]
TWINS = np.concatenate([SLOTS[name.translate(str.maketrans("LR", "RL"))] for name in SLOTS])
# A patch's part is the slot at which its bone starts, or COUNT. It votes for both ends of that bone.
_IS_TIP = np.isin(range(COUNT), [SLOTS[chain.name][-1] for chain in CHAINS[2:]])
VOTES = np.r_[np.eye(COUNT) + np.eye(COUNT, k=1), np.zeros((1, COUNT))] * np.r_[~_IS_TIP, 0][:, None]
for _name, _holder in {"jaw": "head", "ear_L": "head", "ear_R": "head"}.items():
    VOTES[SLOTS[_holder][0], SLOTS[_name][: 2 if _name == "jaw" else 1]] = 1


def _arcs(points: Array) -> Array:
    lengths = np.r_[0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()]
    shares: Array = lengths / max(lengths[-1], 1e-9)
    return shares


def _along(animal: Animal, path: list[int], shares: Array) -> Array:
    """(shares, joints): blends of the joints that give these places on a path, in any pose."""
    arcs, own = _arcs(animal.joints[path]), np.eye(len(animal.names))[path]
    blends: Array = np.stack([np.interp(shares, arcs, column) for column in own.T], 1)
    return blends


def _snapped(animal: Animal, path: list[int], shares: tuple[float, ...]) -> Array:
    arcs, places = _arcs(animal.joints[path]), np.array(shares)
    gaps = np.abs(places[:, None] - arcs)
    for slot, joint in enumerate(gaps.argmin(1)):
        if gaps[slot, joint] < _SNAP and gaps[:, joint].argmin() == slot and 0 < slot < len(shares) - 1:
            places[slot] = arcs[joint]
    return _along(animal, path, places)


def _up_from(animal: Animal, joint: int) -> list[int]:
    return [joint, *_up_from(animal, animal.parents[joint])] if joint >= 0 else []


def _between(animal: Animal, start: int, end: int) -> list[int]:
    up, down = _up_from(animal, start), _up_from(animal, end)
    common = next(joint for joint in up if joint in down)
    return up[: up.index(common) + 1] + down[: down.index(common)][::-1]


def _outward(animal: Animal, root: int, among: Array | bool = True) -> list[int]:
    """To the joint that is farthest from it."""
    distances = np.linalg.norm(animal.joints - animal.joints[root], axis=1)
    return _between(animal, root, int(np.where(animal.below(root) & among, distances, -1).argmax()))


def _without_girdle(animal: Animal, path: list[int]) -> list[int]:
    aside = np.abs(animal.joints[path, 0])
    bone = animal.joints[path[1]] - animal.joints[path[0]] if len(path) > 3 else np.zeros(3)
    is_sprawled = aside[-1] > 2 * aside[min(1, len(path) - 1)]
    is_short = np.linalg.norm(bone) < 0.3 * np.linalg.norm(animal.joints[path[-1]] - animal.joints[path[0]])
    return (
        path[1:] if bone.any() and aside[0] < _GIRDLE * aside[1] and (is_short or not is_sprawled) else path
    )


def _limbs(animal: Animal) -> dict[str, list[int]]:
    paths: dict[str, list[int]] = {}
    for side, sign in (("L", 1), ("R", -1)):
        legs = [
            [*leg[:-1], *_outward(animal, leg[-1])]
            for leg in animal.hind_legs + animal.forelegs
            if sign * animal.joints[leg[-1], 0] > 0
        ]
        names = ["hind", "second", "third"][: max(len(legs) - 1, 1)] + ["fore"] * (len(legs) > 1)
        paths |= {f"{name}_{side}": leg for name, leg in zip(names, legs, strict=False)}
        for organ in (Organ.ARM, Organ.WING, Organ.EAR):
            own = [_outward(animal, root) for root in animal.roots(organ)]
            if own := [path for path in own if sign * animal.joints[path[-1], 0] > 0]:
                paths[f"{organ.name.lower()}_{side}"] = max(own, key=len)
    paths = {
        name: path if name[:3] == "ear" else _without_girdle(animal, path) for name, path in paths.items()
    }
    for organ in (Organ.TAIL, Organ.JAW):
        if own := [_outward(animal, root, animal.organs == organ) for root in animal.roots(organ)]:
            paths[organ.name.lower()] = max(own, key=len)
    return {name: path for name, path in paths.items() if np.ptp(animal.joints[path], axis=0).any()}


def _backbone(animal: Animal, limbs: dict[str, list[int]], head: int) -> dict[str, Array]:
    """Artists put the root anywhere, so the spine starts where theirs passes the hind legs."""
    hips = animal.joints[[limbs["hind_L"][0], limbs["hind_R"][0]]].mean(0)
    sole = animal.joints[limbs["hind_L"][-1], 1]
    path = [
        joint
        for joint in _between(animal, limbs.get("tail", limbs["hind_L"])[0], head)
        if joint == head
        or (animal.organs[joint] != Organ.LEG and animal.joints[joint, 1] > (hips[1] + sole) / 2)
    ]
    if len(path) < 2:
        return {}
    places = np.linspace(0, 1, 50)
    start = places[np.linalg.norm(_along(animal, path, places) @ animal.joints - hips, axis=1).argmin()]
    necks = _arcs(animal.joints[path])[animal.organs[path] == Organ.NECK]
    neck = necks[0] if len(necks) else 0.85
    if neck <= start:
        return {}
    return {
        "spine": _along(animal, path, start + (neck - start) * np.array(CHAINS[0].shares)),
        "neck": _along(animal, path, neck + (1 - neck) * np.array(CHAINS[1].shares)),
        "head": _along(animal, path, np.ones(2)),
    }


def find_slots(animal: Animal) -> Array | None:
    """(COUNT, joints) blends of a standing animal's joints, zero where it has no such part."""
    limbs, heads = _limbs(animal), animal.roots(Organ.HEAD)
    if not heads or not {"hind_L", "hind_R"} <= limbs.keys():
        return None
    if not (found := _backbone(animal, limbs, heads[0])):
        return None
    for chain in CHAINS[3:]:
        if path := limbs.get(chain.name):
            shares = chain.shares
            found[chain.name] = (
                _along(animal, path, np.array(shares))
                if chain.name == "tail"
                else _snapped(animal, path, shares)
            )
    slots = np.zeros((COUNT, len(animal.names)))
    for name, blends in found.items():
        slots[SLOTS[name]] = blends
    return slots


def place(animal: Animal, slots: Array, points: Array, labels: Array, weights: Array) -> tuple[Array, Array]:
    """The standard joints in this pose, and the part of each labelled point."""
    joints, is_present = slots @ animal.joints, slots.any(1)
    starts, ways = joints[:-1], np.diff(joints, axis=0)
    # Artists end the head anywhere, and a swapped head has no joints, so its tip follows from its flesh.
    head = SLOTS["head"][0]
    skull = points[(labels == Label.HEAD) & (weights @ np.isin(animal.organs, [Organ.HEAD, Organ.JAW]) > 0.5)]
    if len(skull):
        ways[head] = _HEAD_REACH * (skull.mean(0) - joints[head])
    joints[head + 1] = joints[head] + ways[head]

    offsets = points[:, None] - starts
    along = np.clip((offsets * ways).sum(2) / np.maximum((ways**2).sum(1), 1e-12), 0, 1)
    distances = np.linalg.norm(offsets - along[..., None] * ways, axis=2)
    allowed = np.concatenate(
        [np.isin(labels, chain.labels)[:, None].repeat(len(chain.shares), 1) for chain in CHAINS], 1
    )
    allowed = (allowed & is_present & ~_IS_TIP)[:, :-1]
    parts = np.where(allowed.any(1), np.where(allowed, distances, np.inf).argmin(1), COUNT)
    return joints, np.where(labels == UNLABELLED, UNLABELLED, parts)
