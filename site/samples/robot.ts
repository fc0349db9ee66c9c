import type { Vector } from 'marrow-rig';
import { type Mesh, MeshStandardMaterial } from 'three';
import { ball, block, gloss, rod } from './parts.ts';
import { mirrored } from './shapes.ts';

const PAINT = gloss('#f0a91e');
const ENAMEL = gloss('#9fb0b8');
const STEEL = gloss('#555b68', 0.7);
const VISOR = gloss('#12161f');
const GLOW = new MeshStandardMaterial({ color: 'black', emissive: '#4de8ff' });

/** A biped in loose parts that share no vertices. */
export function robot(): Mesh[] {
  return [
    block(PAINT, [0, 1.47, 0.01], [0, 1.72, 0.01], 0.32, 0.26),
    block(VISOR, [0, 1.53, 0.115], [0, 1.66, 0.115], 0.25, 0.07),
    rod(STEEL, [0, 1.38, 0], [0, 1.5, 0], 0.05),
    block(PAINT, [0, 1.1, 0], [0, 1.42, 0], 0.42, 0.28),
    rod(STEEL, [0, 1.29, 0.12], [0, 1.29, 0.148], 0.062),
    ball(GLOW, [0, 1.29, 0.147], [0.042, 0.042, 0.012]),
    rod(STEEL, [0, 0.94, 0], [0, 1.12, 0], 0.085, 0.115),
    block(ENAMEL, [0, 0.83, 0], [0, 0.98, 0], 0.28, 0.21),
    ...mirrored((s) => [
      ball(GLOW, [s * 0.058, 1.595, 0.149], [0.021, 0.03, 0.008]),
      rod(STEEL, [s * 0.15, 1.595, 0.01], [s * 0.185, 1.595, 0.01], 0.058, 0.045),
      ...arm(s),
      ...leg(s),
    ]),
  ];
}

function arm(s: number): Mesh[] {
  const shoulder: Vector = [s * 0.26, 1.33, 0];
  const elbow: Vector = [s * 0.47, 1.14, -0.03];
  const wrist: Vector = [s * 0.66, 0.95, 0.06];
  return [
    ball(ENAMEL, shoulder, 0.095),
    rod(STEEL, shoulder, elbow, 0.042),
    ball(ENAMEL, elbow, 0.058),
    rod(PAINT, [s * 0.5, 1.11, -0.016], [s * 0.64, 0.97, 0.05], 0.058, 0.074),
    ball(STEEL, wrist, 0.045),
    block(ENAMEL, [s * 0.67, 0.94, 0.065], [s * 0.735, 0.86, 0.085], 0.06, 0.11),
    block(STEEL, [s * 0.73, 0.875, 0.085], [s * 0.755, 0.79, 0.095], 0.038, 0.095),
    block(STEEL, [s * 0.68, 0.91, 0.11], [s * 0.67, 0.84, 0.14], 0.034, 0.034),
  ];
}

function leg(s: number): Mesh[] {
  const hip: Vector = [s * 0.125, 0.83, 0];
  const knee: Vector = [s * 0.165, 0.49, 0.05];
  const ankle: Vector = [s * 0.19, 0.11, -0.02];
  return [
    ball(STEEL, hip, 0.07),
    rod(STEEL, hip, knee, 0.04),
    block(PAINT, [s * 0.132, 0.77, 0.009], [s * 0.158, 0.55, 0.041], 0.125, 0.14),
    ball(ENAMEL, knee, 0.064),
    rod(PAINT, [s * 0.168, 0.44, 0.041], [s * 0.187, 0.15, -0.013], 0.06, 0.084),
    ball(STEEL, ankle, 0.056),
    block(ENAMEL, [s * 0.19, 0, 0.04], [s * 0.19, 0.09, 0.04], 0.15, 0.29),
  ];
}
