import type { Threads } from './runtime.js';

// The networks are too small to gain from more. It is also ONNX Runtime's own default limit.
const MOST_THREADS = 4;

/** By default half the cores, since the caller has work of its own and idle threads spin for a while. */
export function countThreads(wanted: number | undefined, cores: number): number {
  return Math.min(wanted ?? Math.ceil(cores / 2), MOST_THREADS);
}

/** In a browser. Undefined unless they are sure to start, because ONNX Runtime cannot start twice. */
export async function findThreads(wanted: number | undefined, script: URL): Promise<Threads | undefined> {
  const count = countThreads(wanted, navigator.hardwareConcurrency);
  if (count < 2 || !crossOriginIsolated || script.origin !== location.origin) return undefined;
  try {
    await import(/* @vite-ignore */ /* webpackIgnore: true */ script.href);
    return { count, script: script.href };
  } catch {
    return undefined;
  }
}
