// The networks are too small to gain from more. It is also ONNX Runtime's own default limit.
const MOST_THREADS = 4;

/** By default half the cores, since the caller has work of its own and idle threads spin for a while. */
export function countThreads(wanted: number | undefined, cores: number): number {
  return Math.min(wanted ?? Math.ceil(cores / 2), MOST_THREADS);
}
