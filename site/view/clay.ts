import { DoubleSide, type Material, type Mesh, MeshStandardMaterial } from 'three';

const CLAY = '#94837a';

/** Gives a clay colour to models with no colour of their own. `isDefault` recognises glTF's default material. */
export function applyClayMaterial(meshes: Mesh[], isDefault: (material: Material) => boolean): void {
  const materials = meshes.map(({ material }) => material);
  const standard = materials.filter((material) => material instanceof MeshStandardMaterial);
  // The default is rough metal, which hides a shape.
  for (const material of standard.filter(isDefault)) {
    material.setValues({ metalness: 0, roughness: 0.6, side: DoubleSide });
  }
  // White all over washes out the form and the skeleton. White beside other colours is a choice.
  if (standard.filter(isBlank).length < materials.length) return;
  for (const material of standard) material.color.set(CLAY);
}

function isBlank({ color, map, vertexColors }: MeshStandardMaterial): boolean {
  return !map && !vertexColors && Math.min(...color) > 0.7;
}
