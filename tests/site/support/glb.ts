import { createRequire } from 'node:module';
import { NodeIO, type Root } from '@gltf-transform/core';
import { expect } from '@playwright/test';

const { validateBytes } = createRequire(import.meta.url)('gltf-validator');

/** Reads a download, which must be valid and have weights on every mesh. */
export async function readRigged(glb: Uint8Array): Promise<Root> {
  const { issues } = await validateBytes(glb);
  expect(issues.numErrors, JSON.stringify(issues.messages)).toBe(0);
  const root = (await new NodeIO().readBinary(glb)).getRoot();
  expect(root.listSkins()).toHaveLength(1);
  for (const primitive of root.listMeshes().flatMap((mesh) => mesh.listPrimitives())) {
    expect(primitive.listSemantics()).toEqual(expect.arrayContaining(['JOINTS_0', 'WEIGHTS_0']));
  }
  return root;
}
