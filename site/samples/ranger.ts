import type { Mesh } from 'three';
import { ball, gloss } from './parts.ts';
import { clay, dye, type Stroke, sculpt } from './sculpt.ts';
import { curve, egg, limb, mirrored } from './shapes.ts';

const SKIN = '#e3a079';
const TUNIC = '#1f8a80';
const TROUSERS = '#39415c';
const LEATHER = '#74432a';
const HAIR = '#5a2a1c';
const SCARF = '#f2a531';

/** A humanoid in an A-pose. Hair, scarf and belt are shells of their own, as in most game models. */
export function ranger(): Mesh[] {
  const eye = gloss('#20161a');
  return [
    sculpt(0.0155, [...mirrored(leg), ...torso(), ...mirrored(arm), ...head()]),
    sculpt(0.015, [...hair(), ...scarf(), ...clay(LEATHER, 0.01, egg([0, 1, 0], [0.168, 0.05, 0.128]))]),
    ...mirrored((s) => [ball(eye, [s * 0.047, 1.615, 0.116], [0.013, 0.019, 0.01])]),
    ball(gloss('#e8bc55', 0.8), [0, 1, 0.126], [0.032, 0.028, 0.012]),
  ];
}

function torso(): Stroke[] {
  return [
    ...clay(TROUSERS, 0.025, egg([0, 0.93, -0.005], [0.15, 0.11, 0.105])),
    ...clay(TUNIC, 0.05, egg([0, 1.09, 0], [0.135, 0.14, 0.1]), egg([0, 1.27, 0.005], [0.168, 0.15, 0.115])),
  ];
}

function head(): Stroke[] {
  return [
    ...clay(SKIN, 0.02, limb([0, 1.42, 0, 0.048], [0, 1.54, 0.005, 0.045])),
    ...clay(
      SKIN,
      0.025,
      egg([0, 1.63, 0.01], [0.11, 0.12, 0.115]),
      egg([0, 1.565, 0.04], [0.08, 0.068, 0.078]),
    ),
    ...clay(SKIN, 0.012, egg([0, 1.588, 0.126], [0.016, 0.02, 0.018])),
    ...mirrored((s) => clay(SKIN, 0.01, egg([s * 0.112, 1.605, 0.005], [0.018, 0.03, 0.022]))),
  ];
}

function hair(): Stroke[] {
  return clay(
    HAIR,
    0.015,
    egg([0, 1.665, -0.018], [0.124, 0.117, 0.124]),
    curve([-0.05, 1.735, 0.06, 0.05], [0.03, 1.72, 0.105, 0.045], [0.1, 1.67, 0.07, 0.02]),
    limb([-0.05, 1.735, 0.06, 0.04], [-0.1, 1.67, 0.06, 0.02]),
  );
}

function scarf(): Stroke[] {
  const knot = limb([0, 1.41, 0.085, 0.042], [0, 1.32, 0.125, 0.016]);
  return clay(SCARF, 0.015, egg([0, 1.435, 0.005], [0.104, 0.046, 0.1]), knot);
}

function arm(s: number): Stroke[] {
  return [
    ...clay(
      TUNIC,
      0.035,
      limb([s * 0.1, 1.37, -0.005, 0.05], [s * 0.2, 1.345, -0.005, 0.062], [s * 0.33, 1.23, -0.02, 0.055]),
    ),
    ...clay(
      SKIN,
      0.006,
      limb([s * 0.3, 1.255, -0.02, 0.046], [s * 0.4, 1.165, -0.03, 0.039], [s * 0.45, 1.12, -0.005, 0.043]),
    ),
    ...clay(LEATHER, 0.006, limb([s * 0.475, 1.1, 0.005, 0.048], [s * 0.565, 1.025, 0.05, 0.033])),
    ...clay(
      SKIN,
      0.012,
      limb([s * 0.585, 1.005, 0.06, 0.028], [s * 0.635, 0.965, 0.06, 0.025], [s * 0.675, 0.905, 0.07, 0.018]),
      limb([s * 0.6, 0.995, 0.075, 0.026], [s * 0.635, 0.968, 0.092, 0.025], [s * 0.678, 0.905, 0.1, 0.018]),
      limb([s * 0.59, 0.99, 0.08, 0.022], [s * 0.595, 0.955, 0.13, 0.016]),
    ),
  ];
}

function leg(s: number): Stroke[] {
  return [
    ...clay(
      TROUSERS,
      0.015,
      limb(
        [s * 0.08, 0.9, 0, 0.086],
        [s * 0.115, 0.72, 0.018, 0.08],
        [s * 0.14, 0.52, 0.04, 0.057],
        [s * 0.152, 0.38, 0.01, 0.056],
      ),
    ),
    ...clay(
      LEATHER,
      0.008,
      egg([s * 0.152, 0.37, 0.01], [0.072, 0.04, 0.074]),
      limb([s * 0.153, 0.34, 0.003, 0.061], [s * 0.17, 0.1, -0.025, 0.044]),
    ),
    ...clay(LEATHER, 0.03, limb([s * 0.17, 0.055, -0.025, 0.053], [s * 0.19, 0.045, 0.125, 0.045])),
    ...dye('#2b1d19', 0.006, egg([s * 0.18, -0.01, 0.05], [0.2, 0.035, 0.3])),
  ];
}
