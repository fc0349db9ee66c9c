import type { Key, Recipe } from '../move.js';

/** With its mouth at the floor, it tugs and chews. A body without legs nibbles ahead of it. */
// biome-ignore format: one key a line
export const eat: Recipe = ({ legPairs, build }) => {
  const bite = (at: number): Key[] => [
    { at, graze: 0.97, jaw: 24, gaze: [-6, 0, 0], rear: build === 'serpent' ? 14 : 0 },
    { at: at + 0.1, graze: 1, jaw: 0, gaze: [6, 0, 0], rear: 0 },
    { at: at + 0.2, graze: 0.88, jaw: 9, gaze: [0, at < 0.5 ? 7 : -7, 0] },
    { at: at + 0.3, graze: 0.84, jaw: 0, gaze: [3, 0, 0] },
    { at: at + 0.4, graze: 0.88, jaw: 10, gaze: [-2, 0, 0] },
  ];
  const nibble = (at: number): Key[] => [
    { at, hips: [0, 0, -0.06], pelvis: [build === 'serpent' ? 0 : 16, 0, 0], paddle: 15 },
    { at: at + 0.12, hips: [0, 0, 0.1], pelvis: [build === 'serpent' ? 0 : 22, 0, 0] },
  ];
  // Forelegs that stand apart lower the shoulders without buckling.
  const stance: Key[] = build === 'quadruped' ? [{ at: 0, left: { fore: [0.12, 0, 0.42] }, right: { fore: [0.12, 0, -0.3] } }] : [];
  return { seconds: 2.4, loops: true, cycles: { wave: 2 }, keys: [...stance, ...[0, 0.5].flatMap((at) => [...bite(at), ...(legPairs > 0 ? [] : nibble(at))])] };
};
