/** The other end of a `Lane`. */
import { setFlagsFromString } from 'node:v8';
import { NETWORKS_LACK_MEMORY, RigError } from '../api/errors.js';
import type { Progress } from '../api/types/calls.js';
import type { Video } from '../api/types/evidence.js';
import type { Rigger } from '../api/types/rigger.js';
import { createRigger } from '../client/node.js';
import { inCommandWords } from './flags.js';
import type { LaneReply, LaneRequest } from './lane.js';
import { failureOf, type Outcome } from './outcome.js';
import { convert } from './verbs.js';
import { openVideos } from './videos.js';
import { checkWritable, writeWhole } from './whole.js';

const reply = (message: LaneReply) => process.send?.(message, undefined, undefined, () => {});
const onProgress = (progress: Progress) => void reply({ progress });

export function serveLane(): void {
  let rigger: Rigger | undefined;
  let videos: Video[] | undefined;

  async function run({ batch, job: { file, output } }: LaneRequest): Promise<Outcome> {
    try {
      checkWritable(output);
      rigger ??= createRigger({ threads: batch.threads });
      videos ??= batch.videos ? openVideos(batch.videos) : [];
      const { bytes, report } = await convert(rigger, batch, file, { videos, onProgress });
      // A file would keep this lesser rig for good, where another try may have the memory.
      if (report.warnings.some((warning) => warning.startsWith(NETWORKS_LACK_MEMORY))) {
        rigger.dispose();
        rigger = undefined;
        throw new RigError(
          'OUT_OF_MEMORY',
          `${NETWORKS_LACK_MEMORY}. Close other programs, or use --method geometric.`,
        );
      }
      writeWhole(output, bytes);
      return { file, output, ...report, warnings: report.warnings.map(inCommandWords) };
    } catch (error) {
      return failureOf(batch, file, error);
    }
  }

  // By default V8 spends seconds optimising the huge functions that ONNX Runtime runs once, at its start.
  setFlagsFromString('--wasm-tiering-budget=300000000');
  process.on('message', async (request) => reply({ outcome: await run(request as LaneRequest) }));
  // It never outlives the command. Being handled, none of these can cut a write short.
  process.on('disconnect', () => process.exit(1));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.once(signal, () => process.kill(process.pid, signal));
  if (!process.connected) process.exit(1);
}
