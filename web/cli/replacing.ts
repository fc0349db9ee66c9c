/** Whether an output may replace the file in its place: only if nothing that a person made is lost. */
import { readFileSync } from 'node:fs';
import { RigError } from '../api/errors.js';
import { PICTURE_MAKER } from '../api/file-types.js';
import type { Notice } from '../api/notices.js';
import { hasBudget } from '../api/settings.js';
import type { Authorship, Handwork } from '../api/types/editing.js';
import type { Rigger } from '../api/types/rigger.js';
import type { Batch } from './arguments.js';
import { isWritten } from './atomic-write.js';
import { identityOf, type Job, otherInputsOf } from './jobs.js';

const FOREIGN = 'Marrow did not write it, or it was posed or changed since';
const HOLDS: Record<Handwork, string> = {
  rig: "it holds an artist's rig",
  corrections: 'it holds corrections to its joints or weights',
  clips: 'it holds clips that Marrow cannot make again',
  additions: 'it was changed after Marrow wrote it',
};

/** What each verb makes anew, and so does not take over from its input. */
const REMADE: Record<Batch['verb'], Handwork[]> = {
  rig: ['rig', 'corrections'],
  skin: ['rig', 'corrections'],
  animate: [],
  discover: ['rig', 'corrections', 'clips'],
  picture: [],
};

const refusal = (output: string, reason: string) =>
  new Error(`Its output would replace ${output}, and ${reason}. Choose another name, or give --force.`);

const isInPlace = ({ file, output }: Job) => identityOf(file) === identityOf(output);

async function authorshipOf(rigger: Rigger, path: string): Promise<Authorship | undefined> {
  try {
    const character = await rigger.open(path);
    return await character.authorship().finally(() => character.dispose());
  } catch (error) {
    if (error instanceof RigError && error.code !== 'OUT_OF_MEMORY') return undefined;
    throw error;
  }
}

async function findLoss(rigger: Rigger, batch: Batch, job: Job): Promise<string | undefined> {
  const { verb, extension } = batch;
  if (otherInputsOf(batch).map(identityOf).includes(identityOf(job.output))) return 'the command reads it';
  if (isInPlace(job) && hasBudget(batch.options)) return 'a budget leaves less than it holds';
  if (extension === 'png' || extension === 'ply') {
    const mark = extension === 'png' ? `Software\0${PICTURE_MAKER}` : '\ncomment Marrow';
    return readFileSync(job.output).includes(mark) ? undefined : FOREIGN;
  }
  const old = await authorshipOf(rigger, job.output);
  if (batch.options.clipsOnly) {
    if (old) return 'it holds a mesh, which the new file would not';
    return /marrow/i.test(readFileSync(job.output, 'latin1')) && !isInPlace(job) ? undefined : FOREIGN;
  }
  // An input that cannot be opened has an error of its own.
  if (!old) return isInPlace(job) ? undefined : FOREIGN;
  // An FBX is rebuilt from what Marrow reads of it, where a GLB is only added to.
  if (!old.isMarrows && (!isInPlace(job) || extension === 'fbx')) return FOREIGN;
  let lost = old.handwork;
  if (isInPlace(job)) {
    lost = lost.filter(
      (kind) => REMADE[verb].includes(kind) && (verb !== 'skin' || kind !== 'rig' || old.hasWeights),
    );
  } else if (lost.length > 0) {
    // A script that is run again copies the same handwork from the same input.
    const input = await authorshipOf(rigger, job.file);
    if (input && old.sourceTag && [input.tag, input.sourceTag].includes(old.sourceTag))
      lost = lost.filter((kind) => !input.handwork.includes(kind));
  }
  return lost[0] && HOLDS[lost[0]];
}

/** Before the work starts. */
export async function checkReplaceable(rigger: Rigger, batch: Batch, job: Job): Promise<void> {
  if (batch.force || !isWritten(job.output)) return;
  const loss = await findLoss(rigger, batch, job);
  if (loss) throw refusal(job.output, loss);
}

/** After it: only the work's notices tell what writing over its own input would leave out. */
export function checkNothingDropped(batch: Batch, job: Job, notices: Notice[]): void {
  const dropped = notices.find(({ code }) => code.endsWith('_DROPPED') && code !== 'SCENERY_DROPPED');
  if (dropped && !batch.force && isInPlace(job))
    throw refusal(job.output, `the new file holds less (${dropped.code})`);
}
