/** The other end of a `JobProcess`. */
import { setFlagsFromString } from 'node:v8';
import { RigError } from '../api/errors.js';
import { describeNotice, notice } from '../api/notices.js';
import type { Progress, Video } from '../api/types/calls.js';
import type { Rigger } from '../api/types/rigger.js';
import { createRigger } from '../client/node.js';
import { checkWritable, writeAtomically } from './atomic-write.js';
import { commandNaming } from './flags.js';
import type { JobReply, JobRequest } from './job-process.js';
import { failureOf, type Outcome } from './outcome.js';
import { checkNothingDropped, checkReplaceable } from './replacing.js';
import { convert } from './verbs.js';
import { openVideos } from './videos.js';

const reply = (message: JobReply) => process.send?.(message, undefined, undefined, () => {});
const onProgress = (progress: Progress) => void reply({ progress });

export function serveJobs(): void {
  let rigger: Rigger | undefined;
  let videos: Video[] | undefined;

  async function run({ batch, job }: JobRequest): Promise<Outcome> {
    const { file, output } = job;
    try {
      checkWritable(output);
      rigger ??= createRigger({ threads: batch.threads });
      await checkReplaceable(rigger, batch, job);
      videos ??= batch.videos ? openVideos(batch.videos) : [];
      const { bytes, report } = await convert(rigger, batch, file, { videos, onProgress });
      // Do not write the geometric fallback: the batch retries the file alone, when there may be enough memory.
      if (report.notices.some(({ code }) => code === 'NETWORKS_OUT_OF_MEMORY')) {
        rigger.dispose();
        rigger = undefined;
        throw new RigError('OUT_OF_MEMORY', notice('NETWORKS_NEED_MEMORY'));
      }
      checkNothingDropped(batch, job, report.notices);
      writeAtomically(output, bytes);
      return {
        file,
        output,
        ...report,
        warnings: report.notices.map((each) => describeNotice(each, commandNaming)),
      };
    } catch (error) {
      return failureOf(batch, file, error);
    }
  }

  // By default V8 spends seconds optimising the huge functions that ONNX Runtime runs once, at its start.
  setFlagsFromString('--wasm-tiering-budget=300000000');
  process.on('message', async (request) => reply({ outcome: await run(request as JobRequest) }));
  // Exit with the command. Handlers run between tasks, so none of these can interrupt a write.
  process.on('disconnect', () => process.exit(1));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.once(signal, () => process.kill(process.pid, signal));
  if (!process.connected) process.exit(1);
}
