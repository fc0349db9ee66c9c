/** Times whole rigs, file to file, beside Blender's weights alone. */
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { ranger } from '../../site/samples/ranger.ts';
import { blenderVersion, timeBlender } from './blender.ts';
import { runMarrow } from './marrow.ts';
import { readRig } from './read.ts';
import { refine } from './refine.ts';
import { at, type Joint, type Mesh } from './rig.ts';
import { startTable } from './table.ts';
import { writeBare } from './write.ts';

export interface SpeedOptions {
  /** Without one, the page's ranger. */
  file?: string;
  /** In triangles. Without them, the character's own and 4 and 16 times that. */
  sizes?: number[];
  withBlender: boolean;
  /** For the command. */
  flags: string[];
}

/** Its one closed skin, without the loose parts on which Blender would fail. */
function rangerBody(): Mesh & { joints: Joint[] } {
  const { geometry } = at(ranger(), 0);
  return {
    positions: Float32Array.from(geometry.getAttribute('position').array),
    indices: Uint32Array.from(geometry.index?.array ?? []),
    joints: [],
  };
}

/** Cold is one file with Node's start. Warm is what each further file adds to a batch. */
async function timeMarrow(mesh: Mesh, flags: string[], scratch: string) {
  const further = mesh.indices.length / 3 < 150_000 ? 4 : 2;
  const files = Array.from({ length: 1 + further }, (_, index) => `${index}.glb`);
  for (const [index, file] of files.entries()) {
    // No two are the same, so that nothing could be remembered.
    const positions = mesh.positions.map((value) => value * (1 + index / 64));
    await writeBare(join(scratch, file), { ...mesh, positions });
  }
  const rig = (batch: string[]) => {
    const run = runMarrow(scratch, ['rig', ...batch, '--out-dir', 'out', '--jobs', '1', ...flags]);
    if (!run.succeeded) throw new Error('marrow rig failed.');
    return run;
  };
  // A difference of two single runs is mostly the noise of starting up.
  const medianRun = (batch: string[]) =>
    at(
      [rig(batch), rig(batch), rig(batch)].sort((a, b) => a.seconds - b.seconds),
      1,
    );
  const [one, all] = [medianRun(files.slice(0, 1)), medianRun(files)];
  return { cold: one.seconds, warm: (all.seconds - one.seconds) / further, megabytes: one.megabytes };
}

export async function benchSpeed({ file, sizes, withBlender, flags }: SpeedOptions, scratch: string) {
  const character = file === undefined ? rangerBody() : await readRig(file);
  const blender = withBlender ? blenderVersion() : undefined;
  if (withBlender && !blender) console.error('Blender is not on the PATH, so Marrow is timed alone.');
  const machine = `${cpus()[0]?.model}, ${availableParallelism()} cores`;
  console.log([machine, `Node ${process.versions.node}`, blender].filter(Boolean).join('; '));
  const printRow = startTable(['triangles', 'cold s', 'warm s', 'peak MB', 'Blender s', 'warm / Blender']);
  let { joints } = character;
  let mesh: Mesh = character;
  for (const size of sizes?.toSorted((a, b) => a - b) ??
    [1, 4, 16].map((times) => (times * character.indices.length) / 3)) {
    mesh = refine(mesh, size);
    const { cold, warm, megabytes } = await timeMarrow(mesh, flags, scratch);
    if (blender && joints.length === 0) ({ joints } = await readRig(join(scratch, 'out/0.glb')));
    const peer = blender ? timeBlender(mesh, joints, scratch) : undefined;
    printRow(String(mesh.indices.length / 3), [
      cold,
      warm,
      megabytes,
      peer?.seconds,
      peer && warm / peer.seconds,
    ]);
    if (peer?.bare)
      console.log(`  Blender left ${(100 * peer.bare).toFixed(1)}% of the vertices without weights.`);
  }
  if (blender)
    console.log(
      `Blender was given ${joints.length} joints, ${joints === character.joints ? "the file's own" : "those of Marrow's rig"}.`,
    );
}
