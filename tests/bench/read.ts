/** Reads with glTF Transform, so that no fault of Marrow's own reader can flatter it. */
import { type Document, Logger, type Node, NodeIO, Primitive } from '@gltf-transform/core';
import { Matrix4, Vector3 } from 'three';
import { captureFrames } from './clips.ts';
import { addWeight, at, type Rig, skinned, type Weights } from './rig.ts';

const worldOf = (node: Node) => new Matrix4().fromArray(node.getWorldMatrix());

async function readDocument(path: string): Promise<Document> {
  const io = new NodeIO().setLogger(new Logger(Logger.Verbosity.SILENT));
  const file = await io.readAsJSON(path);
  const compression = file.json.extensionsRequired?.find((name) => /draco|meshopt/.test(name));
  if (compression) throw new Error(`It needs ${compression}. Export it uncompressed.`);
  // Any other extension changes only its looks.
  file.json.extensionsRequired = [];
  return io.readJSON(file);
}

/** With the morph targets that are on at rest. */
function pointsOf(node: Node, primitive: Primitive): Vector3[] {
  const base = primitive.getAttribute('POSITION');
  const amounts = node.getWeights().length > 0 ? node.getWeights() : (node.getMesh()?.getWeights() ?? []);
  const targets = primitive.listTargets().map((target) => target.getAttribute('POSITION'));
  return Array.from({ length: base?.getCount() ?? 0 }, (_, vertex) => {
    const point = new Vector3(...(base?.getElement(vertex, []) ?? []));
    for (const [target, amount] of amounts.entries())
      if (amount)
        point.addScaledVector(new Vector3(...(targets[target]?.getElement(vertex, []) ?? [])), amount);
    return point;
  });
}

/** By the joints of its own skin. They add up to one, unless there are none. */
function weightsOf(primitive: Primitive, vertex: number): Weights {
  const weights: Weights = new Map();
  for (let set = 0; primitive.getAttribute(`JOINTS_${set}`); set++) {
    const row = (name: string): number[] =>
      primitive.getAttribute(`${name}_${set}`)?.getElement(vertex, []) ?? [];
    const amounts = row('WEIGHTS');
    for (const [slot, joint] of row('JOINTS').entries()) addWeight(weights, joint, amounts[slot] ?? 0);
  }
  const total = [...weights.values()].reduce((sum, weight) => sum + weight, 0);
  return new Map([...weights].map(([joint, weight]) => [joint, weight / total]));
}

/** The scene as it is stored. What has no weights follows the joint above it, or else the first. */
export async function readRig(path: string): Promise<Rig> {
  const document = await readDocument(path);
  const root = document.getRoot();
  const [shown, all]: [Node[], Node[]] = [[], []];
  (root.getDefaultScene() ?? root.listScenes()[0])?.traverse((node) => shown.push(node));
  for (const top of root.listNodes()) if (!top.getParentNode()) top.traverse((node) => all.push(node));
  const inSkins = new Set(root.listSkins().flatMap((skin) => skin.listJoints()));
  const bones = all.filter((node) => inSkins.has(node));
  const jointAt = (node: Node | null): number =>
    !node ? -1 : inSkins.has(node) ? bones.indexOf(node) : jointAt(node.getParentNode());

  const [positions, indices, weights]: [number[], number[], Weights[]] = [[], [], []];
  for (const node of shown) {
    const [skin, world, holder] = [node.getSkin(), worldOf(node), Math.max(jointAt(node), 0)];
    const slots = skin?.listJoints().map(jointAt) ?? [];
    const stored = skin?.listJoints().map((bone, slot) => {
      const inverseBind = skin.getInverseBindMatrices()?.getElement(slot, []);
      return inverseBind ? worldOf(bone).multiply(new Matrix4().fromArray(inverseBind)) : worldOf(bone);
    });
    for (const primitive of node.getMesh()?.listPrimitives() ?? []) {
      if (primitive.getMode() !== Primitive.Mode.TRIANGLES) continue;
      const points = pointsOf(node, primitive);
      for (const corner of primitive.getIndices()?.getArray() ?? points.keys())
        indices.push(weights.length + corner);
      for (const [vertex, point] of points.entries()) {
        const own = weightsOf(primitive, vertex);
        const isBound = stored && own.size > 0;
        positions.push(...(isBound ? skinned(point, own, stored) : point.applyMatrix4(world)));
        weights.push(
          new Map(isBound ? [...own].map(([slot, weight]) => [at(slots, slot), weight]) : [[holder, 1]]),
        );
      }
    }
  }
  if (indices.length === 0) throw new Error('It has no triangles.');

  const names = bones.map((bone) => bone.getName());
  const toRest = bones.map((bone) => worldOf(bone).invert());
  return {
    positions: Float32Array.from(positions),
    indices: Uint32Array.from(indices),
    weights,
    joints: bones.map((bone, index) => ({
      // Joints are matched by name, so no two may share one.
      name:
        bone.getName() && names.indexOf(bone.getName()) === index
          ? bone.getName()
          : `${index}:${bone.getName()}`,
      parent: jointAt(bone.getParentNode()),
      position: new Vector3(...bone.getWorldTranslation()),
    })),
    frames: captureFrames(document, () =>
      bones.map((bone, index) => worldOf(bone).multiply(at(toRest, index))),
    ),
  };
}
