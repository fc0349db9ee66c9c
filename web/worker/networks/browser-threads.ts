import type { Threads } from './runtime.js';
import { countThreads } from './threads.js';

/** Undefined unless they are sure to start, because ONNX Runtime cannot start twice. */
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
