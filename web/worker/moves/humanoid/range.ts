import { HOME, type Key, type Pose, type Recipe, type Side } from '../move.js';

/** A test of the rig: it reaches, bends its arms, twists, leans, bows, squats and lifts each knee. */
// biome-ignore format: one key a line
export const range: Recipe = () => {
  const level: Side = { hand: [1, 0, 0], palm: 0, wrist: 0, fingers: 0 };
  const rest: Pose = { hips: [0, -0.008, 0], pelvis: [0, 0, 0], chest: [0, 0, 0], gaze: [0, 0, 0], both: { ...level, foot: HOME } };
  const tests: Pose[] = [
    { both: { hand: [0.17, 0.98, 0.05] } },
    { both: { hand: [0.14, -0.98, 0] } },
    { both: { hand: [0.22, 0, 0.42], elbow: 25, fingers: 85 } },
    { both: { palm: 75 } },
    { both: { palm: -75 } },
    ...[1, -1].map((side): Pose => ({ pelvis: [0, 13 * side, 0], chest: [0, 45 * side, 0], gaze: [0, 80 * side, 0] })),
    ...[1, -1].map((side): Pose => ({ pelvis: [0, 0, 8 * side], chest: [0, 0, 28 * side], gaze: [0, 0, 28 * side] })),
    { hips: [0, -0.01, -0.08], pelvis: [17, 0, 0], chest: [55, 0, 0], gaze: [55, 0, 0] },
    { hips: [0, -0.52, -0.22], pelvis: [11, 0, 0], chest: [35, 0, 0], gaze: [10, 0, 0], both: { hand: [0.1, 0.4, 0.9] } },
    { hips: [-0.08, -0.008, 0], left: { foot: [0, 0.55, 0.3] } },
    { hips: [0.08, -0.008, 0], right: { foot: [0, 0.55, 0.3] } },
  ];
  const keys = tests.flatMap((test, turn): Key[] => [
    { at: turn / tests.length, ...rest, both: { ...rest.both, elbow: 0 } },
    ...[0.42, 0.58].map((share) => ({ at: (turn + share) / tests.length, ...test })),
  ]);
  return { seconds: tests.length, loops: true, keys };
};
