import { createRequire } from 'node:module';
import { NodeIO, type Root } from '@gltf-transform/core';
import { expect } from '@playwright/test';
import { shortName } from '../../../site/store/hierarchy.ts';

const { validateBytes } = createRequire(import.meta.url)('gltf-validator');

/** Where each joint is, by its name without Mixamo's prefix. */
export function jointsOf(root: Root): Record<string, number[]> {
  const joints = root.listSkins()[0]?.listJoints() ?? [];
  return Object.fromEntries(joints.map((joint) => [shortName(joint.getName()), joint.getWorldTranslation()]));
}

export function weightsOf(root: Root): number[] {
  return Array.from(root.listMeshes()[0]?.listPrimitives()[0]?.getAttribute('WEIGHTS_0')?.getArray() ?? []);
}

/** Reads a download, which must be valid and have weights on every mesh. */
export async function readRigged(glb: Uint8Array, skins = 1): Promise<Root> {
  const { issues } = await validateBytes(glb);
  expect(issues.numErrors, JSON.stringify(issues.messages)).toBe(0);
  const root = (await new NodeIO().readBinary(glb)).getRoot();
  expect(root.listSkins()).toHaveLength(skins);
  for (const primitive of root.listMeshes().flatMap((mesh) => mesh.listPrimitives())) {
    expect(primitive.listSemantics()).toEqual(expect.arrayContaining(['JOINTS_0', 'WEIGHTS_0']));
  }
  return root;
}
