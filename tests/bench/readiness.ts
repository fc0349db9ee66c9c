/** Rigs a folder of models, plays built-in moves on them, and counts those that are ready to use. */
import { existsSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { Triangle } from 'three';
import { runMarrow } from './marrow.ts';
import { readRig } from './read.ts';
import { at, type Pose, type Rig, sizeOf, skinned, vertexOf } from './rig.ts';

const FRAMES = 24;
/** Percent of the surface. Nine in ten artists' humanoids stay below it. */
const MOST_WEBBING = 3;
// An edge is torn once it has tripled, and grown by this share of the body.
const [TORN_RATIO, TORN_GROWTH] = [3, 0.01];

type Labels = Record<string, string | undefined>;

const AXIS = { pattern: /^[+-][xyz]$/, wanted: 'an axis, such as +y' };
const COUNT = { pattern: /^\d+$/, wanted: 'a whole number' };
const ANSWERS = {
  body: { pattern: /^(humanoid|creature)$/, wanted: 'humanoid or creature' },
  up: AXIS,
  front: AXIS,
  legs: COUNT,
  wings: COUNT,
};

const answersOf = (cell = '') => cell.toLowerCase().split(' ').filter(Boolean);

/** A slip in the labels would otherwise count as a fault of the rig. */
function checkLabels(cases: Labels[]): void {
  const stems = new Set<string>();
  for (const labels of cases) {
    for (const [column, { pattern, wanted }] of Object.entries(ANSWERS)) {
      if (!answersOf(labels[column]).every((answer) => pattern.test(answer)))
        throw new Error(`index.tsv: the ${column} of ${labels.file} must be ${wanted}.`);
    }
    const { name } = parse(labels.file ?? '');
    if (stems.has(name)) throw new Error(`index.tsv: two files are named ${name}. Rename one.`);
    stems.add(name);
  }
}

function readLabels(folder: string): Labels[] {
  if (!existsSync(join(folder, 'index.tsv')))
    throw new Error(`${folder} has no index.tsv to label its models.`);
  const lines = new TextDecoder().decode(readFileSync(join(folder, 'index.tsv'))).split(/[\r\n]+/);
  const [names = [], ...rows] = lines
    .filter((line) => line.trim())
    .map((line) => line.split('\t').map((cell) => cell.trim()));
  if (!names.includes('file') || rows.length === 0)
    throw new Error('index.tsv needs a column named file, and a row for each model.');
  return rows.map((cells) => Object.fromEntries(names.map((name, column) => [name, cells[column]])));
}

/** The area that torn faces cover in a pose, in percent of the surface at rest. */
export function webbingOf(rig: Rig, pose: Pose): number {
  const rest = rig.weights.map((_, vertex) => vertexOf(rig, vertex));
  const posed = rest.map((point, vertex) => skinned(point, at(rig.weights, vertex), pose));
  const least = TORN_GROWTH * sizeOf(rig);
  const isTorn = (from: number, to: number) => {
    const [before, now] = [
      at(rest, from).distanceTo(at(rest, to)),
      at(posed, from).distanceTo(at(posed, to)),
    ];
    return now > TORN_RATIO * before && now - before > least;
  };
  let [torn, whole] = [0, 0];
  const face = new Triangle();
  for (let first = 0; first < rig.indices.length; first += 3) {
    const [a = 0, b = 0, c = 0] = rig.indices.subarray(first, first + 3);
    whole += face.setFromPointsAndIndices(rest, a, b, c).getArea();
    if (isTorn(a, b) || isTorn(b, c) || isTorn(c, a))
      torn += face.setFromPointsAndIndices(posed, a, b, c).getArea();
  }
  return (100 * torn) / whole;
}

/** With the first of these lists of moves that suits it. */
function animate(rigged: string, isHumanoid: boolean, scratch: string): string | undefined {
  for (const moves of isHumanoid ? [['walk', 'sprint', 'cheer']] : [['walk'], ['swim'], ['slither']]) {
    const flags = moves.flatMap((move) => ['--motion', move]);
    if (runMarrow(scratch, ['animate', rigged, '-o', 'moved.glb', '--force', ...flags]).succeeded)
      return join(scratch, 'moved.glb');
  }
}

async function judge(labels: Labels, report: Labels, scratch: string) {
  const moved = report.output && animate(report.output, report.body === 'humanoid', scratch);
  if (!moved) return { faults: [report.output ? 'motion' : 'refused'], webbing: 0 };
  const rig = await readRig(moved);
  const count = (limb: string) =>
    String(rig.joints.filter(({ name }) => new RegExp(`^${limb}\\d+_1(_[LR])?$`).test(name)).length);
  const { body, up, front } = report;
  const found = { body, up, front, ...(body === 'creature' && { legs: count('leg'), wings: count('wing') }) };
  const faults = Object.entries(found).flatMap(([key, value = '']) =>
    labels[key] && !answersOf(labels[key]).includes(value) ? [key] : [],
  );
  const step = Math.ceil(rig.frames.length / FRAMES);
  const webbing = Math.max(
    ...rig.frames.filter((_, frame) => frame % step === 0).map((pose) => webbingOf(rig, pose)),
  );
  return { faults: webbing > MOST_WEBBING ? [...faults, 'webbing'] : faults, webbing };
}

/** `flags` go to `marrow rig`. */
export async function benchReadiness(folder: string, flags: string[], scratch: string): Promise<void> {
  const cases = readLabels(folder);
  checkLabels(cases);
  const paths = cases.map(({ file = '' }) => join(folder, file));
  const { reports } = runMarrow(scratch, ['rig', ...paths, '--out-dir', 'out', ...flags]);
  const width = Math.max(...cases.map(({ file = '' }) => file.length));
  let ready = 0;
  console.log(`${'file'.padEnd(width)}  webbing  faults`);
  for (const [index, labels] of cases.entries()) {
    const { faults, webbing } = await judge(
      labels,
      reports.find(({ file }) => file === paths[index]) ?? {},
      scratch,
    );
    if (faults.length === 0) ready++;
    console.log(
      `${labels.file?.padEnd(width)}  ${webbing.toFixed(1).padStart(7)}  ${faults.join(' ') || 'ready'}`,
    );
  }
  console.log(`${ready} of ${cases.length} are ready: ${((100 * ready) / cases.length).toFixed(1)}%`);
}
