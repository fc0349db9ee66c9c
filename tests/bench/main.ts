import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { benchQuality } from './quality.ts';
import { benchReadiness } from './readiness.ts';
import { benchSpeed } from './speed.ts';

const USAGE = `npm run bench -- [speed] [FILE.glb] [--sizes N,...] [--no-blender] [-- FLAG...]
  Times marrow rig beside Blender's automatic weights, on the page's ranger or on FILE.
  --sizes divides it into that many triangles, such as 200k,2m. The default is its own, and 4 and 16 times that.

npm run bench -- quality FOLDER [--only rig|skin] [-- FLAG...]
  Compares marrow rig and marrow skin with the artists' rigs in a folder of GLBs.

npm run bench -- ready FOLDER [-- FLAG...]
  Counts the models that come out ready to use. FOLDER/index.tsv has the columns file, body, up, front, legs and wings.

Each FLAG goes to the command, as in -- --method geometric. docs/benchmarks.md defines the figures.`;

function trianglesOf(text: string): number {
  const size = Number(text.replace(/k$/i, 'e3').replace(/m$/i, 'e6'));
  if (size > 0 && Number.isFinite(size)) return size;
  throw new Error(`"${text}" is no number of triangles.`);
}

/** npm runs a script in the project's root, wherever it was called. */
const pathOf = (given: string) => resolve(process.env.INIT_CWD ?? '', given);

async function run(args: string[], scratch: string): Promise<void> {
  const flags = args.includes('--') ? args.splice(args.indexOf('--')).slice(1) : [];
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      sizes: { type: 'string' },
      'no-blender': { type: 'boolean' },
      only: { type: 'string' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  const part = /^(speed|quality|ready)$/.test(positionals[0] ?? '') ? positionals.shift() : 'speed';
  const [path, ...surplus] = positionals.map(pathOf);
  const verbs = (['rig', 'skin'] as const).filter((verb) => verb === (values.only ?? verb));
  if (path && !existsSync(path)) throw new Error(`There is no ${path}.\n\n${USAGE}`);
  if (verbs.length === 0) throw new Error('--only must be rig or skin.');
  if (values.help) {
    console.log(USAGE);
  } else if (part === 'speed' && surplus.length === 0) {
    const sizes = values.sizes?.split(',').map(trianglesOf);
    await benchSpeed({ file: path, sizes, withBlender: !values['no-blender'], flags }, scratch);
  } else if (part === 'ready' && path && surplus.length === 0) {
    await benchReadiness(path, flags, scratch);
  } else if (path && surplus.length === 0) {
    if (!(await benchQuality(path, verbs, flags, scratch))) process.exitCode = 1;
  } else {
    throw new Error(USAGE);
  }
}

const scratch = mkdtempSync(join(tmpdir(), 'marrow-bench-'));
try {
  await run(process.argv.slice(2), scratch);
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true });
}
