import { CapsuleGeometry, Group, Mesh, MeshLambertMaterial, Vector3 } from 'three';

type Point = [x: number, y: number, z: number];

/** Something to rig before a file is opened. */
export function makeDoll(): Group {
  const material = new MeshLambertMaterial({ color: 'tomato' });
  function capsule(from: Point, to: Point, radius: number): Mesh {
    const along = new Vector3(...to).sub(new Vector3(...from));
    const mesh = new Mesh(new CapsuleGeometry(radius, along.length(), 4, 12, 12), material);
    mesh.position.set(...from).addScaledVector(along, 0.5);
    mesh.quaternion.setFromUnitVectors(new Vector3(0, 1, 0), along.normalize());
    return mesh;
  }
  return new Group().add(
    capsule([0, 0.98, 0], [0, 1.33, 0], 0.16),
    capsule([0, 1.58, 0.01], [0, 1.65, 0.01], 0.11),
    ...[1, -1].flatMap((side) => [
      capsule([side * 0.15, 1.38, 0], [side * 0.72, 1.15, 0], 0.055),
      capsule([side * 0.09, 0.9, 0], [side * 0.17, 0.07, 0], 0.07),
      capsule([side * 0.17, 0.05, 0], [side * 0.17, 0.05, 0.16], 0.05),
    ]),
  );
}
