import type { Material } from 'three';

const materials: Material[] = [];

/** Marks a material that every editor in the page uses. */
export function shared<Kind extends Material>(material: Kind): Kind {
  materials.push(material);
  return material;
}

/** A material holds on to each renderer that has drawn it. Those still in use upload it again. */
export function releaseSharedMaterials(): void {
  for (const material of materials) material.dispose();
}
