/** Separate hard pieces: eyes, horns and the whole robot. */
import type { Vector } from 'marrow-rig';
import {
  type BufferGeometry,
  CylinderGeometry,
  type Material,
  Mesh,
  MeshStandardMaterial,
  SphereGeometry,
  Vector3,
} from 'three';
import { RoundedBoxGeometry } from 'three/addons/geometries/RoundedBoxGeometry.js';

export function gloss(color: string, metalness = 0): MeshStandardMaterial {
  return new MeshStandardMaterial({ color, metalness, roughness: 0.3 });
}

export function ball(material: Material, centre: Vector, radii: number | Vector): Mesh {
  const [x, y, z] = typeof radii === 'number' ? [radii, radii, radii] : radii;
  return new Mesh(new SphereGeometry(1, 16, 12).scale(x, y, z).translate(...centre), material);
}

export function rod(material: Material, from: Vector, to: Vector, radius: number, endRadius = radius): Mesh {
  return between(material, from, to, (length) => new CylinderGeometry(endRadius, radius, length, 16));
}

export function block(material: Material, from: Vector, to: Vector, width: number, depth: number): Mesh {
  return between(material, from, to, (length) => {
    return new RoundedBoxGeometry(width, length, depth, 3, 0.3 * Math.min(width, length, depth));
  });
}

/** `shape` is centred on the origin and runs along Y. */
function between(
  material: Material,
  from: Vector,
  to: Vector,
  shape: (length: number) => BufferGeometry,
): Mesh {
  const span = new Vector3(...to).sub(new Vector3(...from));
  const mesh = new Mesh(shape(span.length()), material);
  mesh.position.set(...from).addScaledVector(span, 0.5);
  // From the nearer end of Y, so that a leaning block is not also twisted.
  const flip = span.y < 0 ? -1 : 1;
  if (flip < 0) mesh.geometry.rotateX(Math.PI);
  mesh.quaternion.setFromUnitVectors(new Vector3(0, flip, 0), span.normalize());
  return mesh;
}
