/** How much of the machine a batch may use. */
import { readFileSync } from 'node:fs';
import { availableParallelism, totalmem } from 'node:os';

// Twice what an ordinary model needs. A batch of larger ones narrows itself when memory runs out.
const BYTES_PER_JOB = 2 ** 30;

function textOf(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** Node 20 does not see a container's quota, which cgroups v2 and v1 keep in different files. */
export function countCores(cgroup = '/sys/fs/cgroup', cores = availableParallelism()): number {
  const limit =
    textOf(`${cgroup}/cpu.max`) ||
    `${textOf(`${cgroup}/cpu/cpu.cfs_quota_us`)} ${textOf(`${cgroup}/cpu/cpu.cfs_period_us`)}`;
  const [quota, period] = limit.split(/\s+/);
  const share = Number(quota) / Number(period);
  return share > 0 ? Math.min(cores, Math.ceil(share)) : cores;
}

const memoryLimit = () => Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);

export function defaultJobs(cores = countCores(), bytes = memoryLimit()): number {
  return Math.max(1, Math.min(cores, Math.round(bytes / BYTES_PER_JOB)));
}
