/** What the page keeps in a download beside the rig and its clips, so that dropping it back loses nothing. */
import type { Pose, Saved } from 'marrow-rig';
import { freshWork, type KeyedMotion, storedMotions, type Work } from '../store/work.ts';

const VERSION = 1;

interface Notes extends Pick<Work, 'choices' | 'corrected' | 'samples' | 'pose' | 'style'> {
  version: number;
  keyed: KeyedMotion[];
  /** The clips in the file that are made again when the skeleton changes. */
  builtIn: string[];
}

export function notesOf({ choices, corrected, samples, pose, style, motions, included }: Work): Notes {
  return {
    version: VERSION,
    choices,
    corrected,
    samples: samples.skeletons.length > 1 ? samples : { skeletons: [], chosen: 0 },
    pose,
    style,
    keyed: motions.filter((motion) => motion.kind === 'keyed'),
    builtIn: included.filter((name) => !motions.some((motion) => motion.name === name)),
  };
}

export function resumedWork({ rig, clips, pose, notes }: Saved, warnings: string[]): Work {
  const stored = storedMotions(clips);
  const bare = { ...freshWork(rig), motions: stored, included: stored.map(({ name }) => name) };
  if (!areNotes(notes)) {
    if (notes !== undefined)
      warnings.push('Its rig and clips were kept, but this page cannot read its pose, keys and options.');
    return pose ? { ...bare, pose } : bare;
  }
  const { version, keyed, builtIn, ...work } = notes;
  const remade = new Set([...builtIn, ...keyed.map(({ name }) => name)]);
  // An upright file has new axes, which need no guess.
  const { up, front } = rig.report;
  const choices = work.choices.upright ? { ...work.choices, up, front } : work.choices;
  // A record of version 1 does not say that its height was chosen.
  const sized = { ...rig, basis: { ...rig.basis, sized: rig.basis.sized || choices.height !== undefined } };
  return {
    ...bare,
    ...work,
    rig: sized,
    choices,
    motions: [...keyed, ...stored.filter(({ name }) => !remade.has(name))],
  };
}

const isListOf = (list: unknown, isItem: (item: Record<string, unknown>) => boolean) =>
  Array.isArray(list) && list.every((item) => isItem(Object(item)));

const isNumbers = (list: unknown, length: number) =>
  Array.isArray(list) && list.length === length && list.every(Number.isFinite);

function isPose(value: unknown): value is Pose {
  const { rotations, offset = [0, 0, 0], shapes = {} } = Object(value);
  return (
    Boolean(rotations && shapes) &&
    Object.values(rotations).every((rotation) => isNumbers(rotation, 4)) &&
    isNumbers(offset, 3) &&
    Object.values(shapes).every(Number.isFinite)
  );
}

/** Checks what the page itself reads. The library checks the options and skeletons when they are used. */
function areNotes(value: unknown): value is Notes {
  const { version, choices, samples, pose, style, keyed, builtIn } = Object(value);
  const areKeys = (keys: unknown) =>
    isListOf(keys, ({ time, pose }) => Number.isFinite(time) && isPose(pose)) && Object(keys).length > 0;
  return (
    version === VERSION &&
    Boolean(choices) &&
    Array.isArray(samples?.skeletons) &&
    isPose(pose) &&
    Number.isFinite(style?.armSpacing) &&
    isListOf(
      keyed,
      ({ kind, name, keys }) => kind === 'keyed' && typeof name === 'string' && areKeys(keys),
    ) &&
    Array.isArray(builtIn)
  );
}
