/** A red figure, with enough vertices to bend and to carry a heat map. */
import { Document, NodeIO } from '@gltf-transform/core';
import { clay, sculpt } from '../../../site/samples/sculpt.ts';
import { egg, limb, mirrored } from '../../../site/samples/shapes.ts';
import type { Colour } from './screen.ts';

const sculpted = (cell: number) =>
  sculpt(
    cell,
    clay(
      'white',
      0.04,
      limb([0, 0.95, 0, 0.14], [0, 1.35, 0, 0.15]),
      egg([0, 1.62, 0.02], [0.12, 0.14, 0.12]),
      ...mirrored((s) => [
        limb([s * 0.15, 1.38, 0, 0.07], [s * 0.45, 1.25, -0.03, 0.06], [s * 0.75, 1.1, 0.04, 0.05]),
        limb(
          [s * 0.1, 0.9, 0, 0.08],
          [s * 0.17, 0.5, 0.04, 0.07],
          [s * 0.2, 0.06, 0, 0.06],
          [s * 0.2, 0.05, 0.16, 0.05],
        ),
      ]),
    ),
  );

function meshOf(cell: number) {
  const { geometry } = sculpted(cell);
  return [
    Float32Array.from(geometry.getAttribute('position').array),
    Uint32Array.from(geometry.index?.array ?? []),
  ] as const;
}

export const [POSITIONS, INDICES] = meshOf(0.04);
export const isRed: Colour = (red, green, blue) => red > 60 && red > 2.5 * Math.max(green, blue);

/** Without normals, as many scans are. `cell` is about the length of an edge. */
export function figure(cell?: number): Document {
  const [positions, indices] = cell ? meshOf(cell) : [POSITIONS, INDICES];
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = () => document.createAccessor().setBuffer(buffer);
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor().setType('VEC3').setArray(positions))
    .setAttribute(
      'TEXCOORD_0',
      accessor()
        .setType('VEC2')
        .setArray(new Float32Array((positions.length / 3) * 2)),
    )
    .setIndices(accessor().setArray(indices))
    .setMaterial(document.createMaterial().setBaseColorFactor([0.8, 0, 0, 1]).setMetallicFactor(0));
  document
    .createScene()
    .addChild(document.createNode('figure').setMesh(document.createMesh().addPrimitive(primitive)));
  return document;
}

export function figureGlb(document = figure()): Promise<Uint8Array> {
  return new NodeIO().writeBinary(document);
}

/** A spine of three joints, named from the hips up, in a skin that lists children before parents. */
export function figureWithSkeleton(names: [string, string, string]): Document {
  const document = figure();
  const head = document.createNode(names[2]).setTranslation([0, 0.3, 0]);
  const chest = document.createNode(names[1]).setTranslation([0, 0.3, 0]).addChild(head);
  const hips = document.createNode(names[0]).setTranslation([0, 0.9, 0]).addChild(chest);
  document.getRoot().listScenes()[0]?.addChild(hips);
  document.createSkin().addJoint(head).addJoint(chest).addJoint(hips);
  return document;
}

/** With a blend shape of this name, which pushes the belly forward by 0.2. */
export function figureWithShape(name: string): Document {
  const document = figure();
  const [mesh] = document.getRoot().listMeshes();
  const isBelly = (vertex: number) => Math.abs((POSITIONS[3 * vertex + 1] ?? 0) - 1.05) < 0.05;
  const shifts = POSITIONS.map((_, at) => (at % 3 === 2 && isBelly(Math.floor(at / 3)) ? 0.2 : 0));
  const accessor = document.createAccessor().setType('VEC3').setArray(shifts);
  mesh
    ?.listPrimitives()[0]
    ?.addTarget(document.createPrimitiveTarget(name).setAttribute('POSITION', accessor));
  return document;
}

/** With an animation that goes from rest through these poses, each a morph target. */
export function figureWithMorphs(poses: Float32Array[]): Document {
  const document = figure();
  const [[mesh], [node]] = [document.getRoot().listMeshes(), document.getRoot().listNodes()];
  const accessor = (values: ArrayLike<number>) =>
    document.createAccessor().setArray(Float32Array.from(values));
  for (const [index, pose] of poses.entries()) {
    const shifts = accessor(pose.map((value, at) => value - (POSITIONS[at] ?? 0))).setType('VEC3');
    mesh
      ?.listPrimitives()[0]
      ?.addTarget(document.createPrimitiveTarget(`pose${index}`).setAttribute('POSITION', shifts));
  }
  const times = [0, ...poses.map((_, pose) => pose + 1)];
  const weights = times.flatMap((time) => poses.map((_, pose) => Number(time === pose + 1)));
  const sampler = document.createAnimationSampler().setInput(accessor(times)).setOutput(accessor(weights));
  const channel = document
    .createAnimationChannel()
    .setTargetNode(node ?? null)
    .setTargetPath('weights');
  document.createAnimation('morph').addSampler(sampler).addChannel(channel.setSampler(sampler));
  return document;
}

/** `figure.gltf` and its buffer, with a texture at `uri` in place of its red. */
export async function figureGltf(uri: string) {
  const { json, resources } = await new NodeIO().writeJSON(figure(), { basename: 'figure' });
  const basis = uri.endsWith('.ktx2') ? ['KHR_texture_basisu'] : undefined;
  const textured = {
    ...json,
    extensionsUsed: basis,
    extensionsRequired: basis,
    images: [{ uri }],
    textures: [basis ? { extensions: { KHR_texture_basisu: { source: 0 } } } : { source: 0 }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 }, metallicFactor: 0 } }],
  };
  return { 'figure.gltf': JSON.stringify(textured), ...resources };
}
