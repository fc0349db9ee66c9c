/** What Blender, Assimp and Autodesk's FBX SDK, which share no code with Marrow, make of a file. */
import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Matrix4, Quaternion, Vector3 } from 'three';
import { PROJECT } from './scratch.js';

export interface Imported {
  /** Each bone's parent, or '' at a root. */
  parents: Record<string, string>;
  /** How many faces have each number of corners. */
  faces: Record<number, number>;
  shapes: string[];
  /** The vertices at each of the times asked for, in metres with +Y up. */
  frames: number[][];
}

export interface InBlender extends Imported {
  /** Of the armature, by rows. */
  transform: number[];
  /** RGBA, from the bottom left. */
  pictures: number[][];
  uvs: number[];
  /** The inputs of its shaders that have a map. */
  linked: string[];
}

/** One start of Blender serves them all. */
export function openInBlender(
  folder: string,
  tasks: { file: string; times: number[]; saveAs?: string; isNative?: boolean }[],
) {
  writeFileSync(join(folder, 'job.json'), JSON.stringify(tasks));
  const script = join(import.meta.dirname, 'blender.py');
  execFileSync(join(PROJECT, 'scripts/bpy.sh'), [script, 'job.json', 'report.json'], { cwd: folder });
  return JSON.parse(readFileSync(join(folder, 'report.json'), 'utf8')) as InBlender[];
}

/** A GLB, by FBX2glTF. */
export function openInAutodesk(folder: string, file: string): Uint8Array {
  const program = join(PROJECT, 'node_modules/fbx2gltf/bin/Linux/FBX2glTF');
  // Its package does not mark it as a program.
  chmodSync(program, 0o755);
  execFileSync(program, ['--binary', '--anim-framerate', 'bake60', '-i', file, '-o', 'autodesk'], {
    cwd: folder,
  });
  return new Uint8Array(readFileSync(join(folder, 'autodesk.glb')));
}

interface AssimpNode {
  name: string;
  transformation: number[];
  children?: AssimpNode[];
}

type Keys = [ticks: number, value: number[]][];

interface AssimpScene {
  rootnode: AssimpNode;
  meshes: {
    vertices: number[];
    faces: number[][];
    bones: { name: string; offsetmatrix: number[]; weights: [number, number][] }[];
  }[];
  textures?: { data: string }[];
  animations: {
    tickspersecond: number;
    channels: { name: string; positionkeys: Keys; rotationkeys: Keys; scalingkeys: Keys }[];
  }[];
}

const byRows = (numbers: number[]) => new Matrix4().fromArray(numbers).transpose();

/** The keys on either side of a time, and how far it is from the first to the second. */
function keysAround(keys: Keys, ticks: number): [number[], number[], number] {
  const index = Math.max(
    0,
    keys.findLastIndex(([at]) => at <= ticks),
  );
  const [[start = 0, from = []] = [], [end = start, to = from] = []] = keys.slice(index, index + 2);
  return [from, to, end > start ? (ticks - start) / (end - start) : 0];
}

function vectorAt(keys: Keys, ticks: number): Vector3 {
  const [from, to, share] = keysAround(keys, ticks);
  return new Vector3(...from).lerp(new Vector3(...to), share);
}

function rotationAt(keys: Keys, ticks: number): Quaternion {
  const [from, to, share] = keysAround(keys, ticks);
  const read = ([w, x, y, z]: number[]) => new Quaternion(x, y, z, w);
  return read(from).slerp(read(to), share);
}

function skinInAssimp({ rootnode, meshes, animations: [animation] }: AssimpScene, time: number): number[] {
  const worlds = new Map<string, Matrix4>();
  function place(node: AssimpNode, above: Matrix4): void {
    const local = byRows(node.transformation);
    const channel = animation?.channels.find(({ name }) => name === node.name);
    if (channel) {
      const ticks = time * Number(animation?.tickspersecond);
      local.compose(
        vectorAt(channel.positionkeys, ticks),
        rotationAt(channel.rotationkeys, ticks),
        vectorAt(channel.scalingkeys, ticks),
      );
    }
    worlds.set(node.name, local.premultiply(above));
    for (const child of node.children ?? []) place(child, local);
  }
  place(rootnode, new Matrix4());
  return meshes.flatMap(({ vertices, bones }) => {
    const posed = Array.from({ length: vertices.length / 3 }, () => new Vector3());
    for (const { name, offsetmatrix, weights } of bones) {
      const matrix = byRows(offsetmatrix).premultiply(worlds.get(name) as Matrix4);
      for (const [vertex, weight] of weights)
        posed[vertex]?.addScaledVector(
          new Vector3().fromArray(vertices, 3 * vertex).applyMatrix4(matrix),
          weight,
        );
    }
    return posed.flatMap((point) => point.toArray());
  });
}

/** Assimp leaves a file's axes and unit as they are. Its JSON has no blend shapes. */
export function openInAssimp(folder: string, file: string, times: number[]) {
  execFileSync('assimp', ['export', file, 'assimp.json', '-fassjson'], { cwd: folder });
  const scene: AssimpScene = JSON.parse(readFileSync(join(folder, 'assimp.json'), 'utf8'));
  const parents: Record<string, string> = {};
  const visit = ({ name, children = [] }: AssimpNode) => {
    for (const child of children) {
      parents[child.name] = name;
      visit(child);
    }
  };
  visit(scene.rootnode);
  const pictures = (scene.textures ?? []).map(({ data }) => Buffer.from(data, 'base64'));
  return { parents, pictures, frames: times.map((time) => skinInAssimp(scene, time)) };
}

/** The furthest that any point of either set is from the other set. Each has three numbers a point. */
export function gapBetween(one: ArrayLike<number>, other: ArrayLike<number>): number {
  function furthest(from: Float64Array, to: Float64Array): number {
    let most = 0;
    for (let a = 0; a < from.length; a += 3) {
      let least = Number.POSITIVE_INFINITY;
      for (let b = 0; b < to.length && least > most; b += 3) {
        let sum = 0;
        for (let axis = 0; axis < 3; axis++) sum += (Number(from[a + axis]) - Number(to[b + axis])) ** 2;
        least = Math.min(least, sum);
      }
      most = Math.max(most, least);
    }
    return Math.sqrt(most);
  }
  const [a, b] = [Float64Array.from(one), Float64Array.from(other)];
  return Math.max(furthest(a, b), furthest(b, a));
}
