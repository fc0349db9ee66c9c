import {
  type Accessor,
  type Document,
  type GLTF,
  Logger,
  type Node,
  NodeIO,
  type Primitive,
} from '@gltf-transform/core';
import { validateBytes } from 'gltf-validator';
import { createRigger, type Rigger } from 'marrow-rig';
import { Matrix3, Matrix4, Vector3 } from 'three';
import { afterAll, expect } from 'vitest';

const io = new NodeIO().setLogger(new Logger(Logger.Verbosity.SILENT));

/** A rigger for the tests of one file. */
export function sharedRigger(): Rigger {
  const rigger = createRigger();
  afterAll(() => rigger.dispose());
  return rigger;
}

export function jsonTextOf(glb: Uint8Array): string {
  return new TextDecoder().decode(
    glb.subarray(20, 20 + new DataView(glb.buffer, glb.byteOffset).getUint32(12, true)),
  );
}

export const jsonOf = (glb: Uint8Array): GLTF.IGLTF => JSON.parse(jsonTextOf(glb));

/** Reads a GLB, or a glTF with embedded buffers, with a reader that is not Marrow's. */
export async function read(bytes: Uint8Array): Promise<Document> {
  const isGlb = bytes[0] === 'g'.charCodeAt(0);
  const file = isGlb
    ? await io.binaryToJSON(bytes)
    : { json: JSON.parse(new TextDecoder().decode(bytes)), resources: {} };
  file.json.extensionsRequired = [];
  return io.readJSON(file);
}

/** No error and no warning from Khronos's validator. */
export async function expectValid(glb: Uint8Array, tolerated: string[] = []): Promise<void> {
  const { messages } = (await validateBytes(glb)).issues;
  expect(messages.filter(({ severity, code }) => severity < 2 && !tolerated.includes(code))).toEqual([]);
}

const vectorAt = (accessor: Accessor | null | undefined, index: number) =>
  new Vector3().fromArray(accessor?.getElement(index, []) ?? [0, 0, 0]);

function matrixAt(node: Node, primitive: Primitive, vertex: number): Matrix4 {
  const skin = node.getSkin();
  if (!skin) return new Matrix4().fromArray(node.getWorldMatrix());
  const blend = new Matrix4().multiplyScalar(0);
  for (const set of [0, 1]) {
    const weights = primitive.getAttribute(`WEIGHTS_${set}`)?.getElement(vertex, [0]) ?? [];
    for (const [slot, joint] of (
      primitive.getAttribute(`JOINTS_${set}`)?.getElement(vertex, [0]) ?? []
    ).entries()) {
      const bind = new Matrix4().fromArray(
        skin.getInverseBindMatrices()?.getElement(joint, [0]) ?? new Matrix4().elements,
      );
      const own = new Matrix4().fromArray(skin.listJoints()[joint]?.getWorldMatrix() ?? []).multiply(bind);
      own.elements.forEach((value, at) => {
        blend.elements[at] = Number(blend.elements[at]) + value * Number(weights[slot]);
      });
    }
  }
  return blend;
}

function trianglesOf(node: Node, primitive: Primitive): number[][] {
  const corners = Array.from<number>(
    primitive.getIndices()?.getArray() ?? Array(primitive.getAttribute('POSITION')?.getCount()).keys(),
  );
  const shown = corners.map((vertex) => {
    const matrix = matrixAt(node, primitive, vertex);
    const position = vectorAt(primitive.getAttribute('POSITION'), vertex);
    for (const [target, weight] of (node.getMesh()?.getWeights() ?? []).entries()) {
      position.addScaledVector(
        vectorAt(primitive.listTargets()[target]?.getAttribute('POSITION'), vertex),
        weight,
      );
    }
    const normal = vectorAt(primitive.getAttribute('NORMAL'), vertex).applyNormalMatrix(
      new Matrix3().getNormalMatrix(matrix),
    );
    return [...position.applyMatrix4(matrix), ...normal];
  });
  const mirrored = !node.getSkin() && new Matrix4().fromArray(node.getWorldMatrix()).determinant() < 0;
  const order = mirrored ? [0, 2, 1] : [0, 1, 2];
  return Array.from({ length: shown.length / 3 }, (_, face) =>
    order.flatMap((corner) => shown[3 * face + corner] ?? []),
  );
}

/** The default scene's triangles as a viewer draws them: a position and normal a corner, front face first. */
export async function shownTriangles(bytes: Uint8Array): Promise<number[][]> {
  const triangles: number[][] = [];
  const root = (await read(bytes)).getRoot();
  (root.getDefaultScene() ?? root.listScenes()[0])?.traverse((node) => {
    const listed =
      node
        .getMesh()
        ?.listPrimitives()
        .filter((primitive) => primitive.getMode() === 4) ?? [];
    triangles.push(...listed.flatMap((primitive) => trianglesOf(node, primitive)));
  });
  return triangles;
}

export async function expectSameLook(
  result: Uint8Array,
  source: Uint8Array,
  tolerance = 1e-4,
): Promise<void> {
  const [after, before] = [await shownTriangles(result), await shownTriangles(source)];
  const near = (a: number[], b: number[]) =>
    a.every((value, at) => Math.abs(value - Number(b[at])) < tolerance);
  expect(after.length).toBe(before.length);
  expect(before.filter((triangle) => !after.some((other) => near(triangle, other)))).toEqual([]);
}
