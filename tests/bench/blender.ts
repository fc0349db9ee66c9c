import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT } from './marrow.ts';
import { type Joint, type Mesh, sizeOf } from './rig.ts';

// Bone heat often fails on a small model, so Blender gets a large one.
const SIZE = 20;

/** Undefined without Blender on the PATH. */
export const blenderVersion = (): string | undefined =>
  spawnSync('blender', ['--version'], { encoding: 'utf8' }).stdout?.match(/Blender \S+/)?.[0];

/** The seconds of its automatic weights, with a bone from each joint to each child, and the share left bare. */
export function timeBlender(mesh: Mesh, joints: Joint[], scratch: string): { seconds: number; bare: number } {
  const scale = SIZE / sizeOf(mesh);
  const bones = joints.flatMap(({ parent, position }) => {
    const head = joints[parent]?.position;
    return head && !head.equals(position)
      ? [[head, position].map((end) => end.clone().multiplyScalar(scale).toArray())]
      : [];
  });
  writeFileSync(
    join(scratch, 'positions'),
    mesh.positions.map((value) => value * scale),
  );
  writeFileSync(join(scratch, 'indices'), mesh.indices);
  writeFileSync(join(scratch, 'bones.json'), JSON.stringify(bones));
  const script = join(PROJECT, 'tests/bench/blender.py');
  const run = spawnSync('blender', [
    '--background',
    '--python-exit-code',
    '1',
    '--python',
    script,
    '--',
    scratch,
  ]);
  if (run.status !== 0) throw new Error(`Blender failed. Try --no-blender.\n${run.stderr}`);
  return JSON.parse(readFileSync(join(scratch, 'result.json'), 'utf8'));
}
