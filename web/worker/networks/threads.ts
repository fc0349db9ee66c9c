// With three or more, ONNX Runtime's results change in their last digits, and a rig's bytes with them.
const MAX_THREADS = 2;

/** By default half the cores, since the caller has work of its own and idle threads spin for a while. */
export function countThreads(wanted: number | undefined, cores: number): number {
  return Math.min(wanted ?? Math.ceil(cores / 2), MAX_THREADS);
}
