import { type Recipe, stepRound } from '../move.js';

/** A quarter turn, with the head leading. Diagonal feet step together, and a body without legs curls into it. */
// biome-ignore format: one key a line
export const turnLeft: Recipe = ({ legPairs }) => {
  const steps = [0, 1, 2].flatMap((turn) => {
    const [start, from, to] = [0.12 + 0.5 * turn, 30 * turn, 30 * turn + 30];
    const [first, second]: [[number, number], [number, number]] = [[start, start + 0.25], [start + 0.25, start + 0.5]];
    return [
      ...stepRound('left', first, from, to, 'fore'), ...stepRound('right', first, from, to),
      ...stepRound('right', second, from, to, 'fore'), ...stepRound('left', second, from, to),
    ];
  });
  return {
    seconds: 1.8,
    keys: [
      { at: 0.1, turn: 0 },
      { at: 0.35, turn: 10, neck: [0, 24, 0], gaze: [0, legPairs > 0 ? 38 : 15, 0] },
      { at: 0.8, arch: 70, chest: [0, 8, 0], pelvis: [0, -5, 0], tail: [25, 0, 0], paddle: 15 },
      { at: 1.15, neck: [0, 18, 0], gaze: [0, legPairs > 0 ? 25 : 10, 0] },
      { at: 1.4, turn: 80 },
      { at: 1.68, turn: 90 },
      ...steps,
    ],
  };
};
