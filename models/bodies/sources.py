"""Sets the generator up from a command line."""

import argparse
import traceback
from collections.abc import Callable
from pathlib import Path

import numpy as np

from models.bodies.generator import Generator
from models.bodies.poses import read_motion
from models.bodies.props import read_props
from models.common.core import CoreError
from models.common.corpus import read_corpus

_ATTEMPTS = 4


def add_sources(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--more-rigs", type=Path, nargs="*", default=[], help="further folders like the first"
    )
    parser.add_argument("--motion", type=Path, help="a folder of GLBs whose clips pose the figures")
    parser.add_argument("--props", type=Path, help="a folder of GLBs, each with its grip at the origin")


def read_generators(options: argparse.Namespace) -> list[Generator]:
    """To learn from, and held out."""
    entries = [entry for folder in (options.rigs, *options.more_rigs) for entry in read_corpus(folder)]
    clips = sorted(options.motion.rglob("*.glb")) if options.motion else [entry.path for entry in entries]
    motion = np.concatenate([read_motion(path) for path in clips])
    props = read_props(options.props) if options.props else []
    return [Generator(entries, motion, props, held_out) for held_out in (False, True)]


def retried[T](draw: Callable[[], T]) -> T:
    """Odd rigs and rare draws can degenerate, which must not end a long run."""
    for _ in range(_ATTEMPTS - 1):
        try:
            return draw()
        except (ValueError, IndexError, CoreError):
            traceback.print_exc(limit=-2)
    return draw()
