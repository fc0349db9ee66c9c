/** Hides the artists' answers from Marrow, and compares what it makes with them. */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { skeletonFigures, weightFigures } from './figures/figures.ts';
import { meanOf } from './figures/sampling.ts';
import { runMarrow } from './marrow.ts';
import { readRig } from './read.ts';
import { at, deformingPart, type Rig, sizeOf } from './rig.ts';
import { startTable } from './table.ts';
import { writeBare } from './write.ts';

const COLUMNS = ['missed', 'limbs', 'usable', 'j2j', 'joints', 'l1', 'deformation', 'stretch'] as const;
const JUDGES = { rig: skeletonFigures, skin: weightFigures };

type Figures = Partial<Record<(typeof COLUMNS)[number], number>>;
type Verb = keyof typeof JUDGES;

const messageOf = (error: unknown) => (error as Error).message;

/** Writes what Marrow may see of each file. Returns the names of those that hold a rig. */
async function strip(folder: string, scratch: string): Promise<string[]> {
  const names: string[] = [];
  for (const name of readdirSync(folder).sort()) {
    if (!/\.glb$/i.test(name)) continue;
    try {
      const artist = await readRig(join(folder, name));
      if (artist.joints.length < 2 || deformingPart(artist).joints.length < 2)
        throw new Error('It is not rigged.');
      await writeBare(join(scratch, `rig-${names.length}.glb`), artist);
      await writeBare(join(scratch, `skin-${names.length}.glb`), artist, artist.joints);
      names.push(name);
    } catch (error) {
      console.error(`${name} is left out: ${messageOf(error)}`);
    }
  }
  if (names.length === 0) throw new Error(`${folder} holds no rigged GLB.`);
  return names;
}

async function judge(verb: Verb, output: string, artist: Rig): Promise<Figures> {
  const ours = await readRig(output);
  const tolerance = 1e-4 * sizeOf(artist);
  if (!artist.positions.every((value, index) => Math.abs(value - at(ours.positions, index)) <= tolerance))
    throw new Error('Its mesh was changed.');
  return JUDGES[verb](ours, artist);
}

/** Leaving a failure out would improve the means, so it counts as a rig that cannot bend. */
function judgeFailure(verb: Verb, artist: Rig): Figures {
  const joints = verb === 'skin' ? artist.joints : [{ ...at(artist.joints, 0), name: '' }];
  const weights = artist.weights.map(() => new Map([[0, 1]]));
  return JUDGES[verb]({ ...artist, joints, weights, frames: [] }, artist);
}

/** `flags` go to the command. Returns whether it did every file. */
export async function benchQuality(folder: string, verbs: Verb[], flags: string[], scratch: string) {
  const names = await strip(folder, scratch);
  for (const verb of verbs) {
    console.log(`marrow ${[verb, ...flags].join(' ')}, on ${names.length} files`);
    runMarrow(scratch, [
      verb,
      ...names.map((_, index) => `${verb}-${index}.glb`),
      '--out-dir',
      'out',
      ...flags,
    ]);
  }
  const printRow = startTable(['file', ...COLUMNS], Math.max(24, ...names.map((name) => name.length)));
  const rows: Figures[] = [];
  let failures = 0;
  for (const [index, name] of names.entries()) {
    const artist = await readRig(join(folder, name));
    const row: Figures = {};
    for (const verb of verbs) {
      const figures = await judge(verb, join(scratch, `out/${verb}-${index}.glb`), artist).catch((error) => {
        console.error(`marrow ${verb} failed on ${name}: ${messageOf(error)}`);
        failures++;
        return judgeFailure(verb, artist);
      });
      Object.assign(row, figures);
    }
    rows.push(row);
    printRow(
      name,
      COLUMNS.map((column) => row[column]),
    );
  }
  const humanoids = rows.filter(({ limbs }) => limbs !== undefined);
  const others = rows.filter((row) => !humanoids.includes(row));
  const groups: Record<string, Figures[]> =
    humanoids.length > 0 && others.length > 0 ? { humanoids, others, files: rows } : { files: rows };
  for (const [label, group] of Object.entries(groups)) {
    const columns = COLUMNS.map((column) => group.flatMap((row) => row[column] ?? []));
    printRow(
      `mean of ${label} (${group.length})`,
      columns.map((values) => (values.length > 0 ? meanOf(values) : undefined)),
    );
  }
  console.log(
    "Missed, usable and stretch are percentages; limbs, j2j and deformation, of the body's longest side.",
  );
  console.log('docs/benchmarks.md defines them all.');
  return failures === 0;
}
