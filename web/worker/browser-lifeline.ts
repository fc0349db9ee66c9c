/** A browser fires no event when a worker dies. It does free the worker's locks, in a secure context. */

export interface Lifeline {
  lock: string;
}

/** It also turns a request that cannot be read, as when memory is short, into a crash. */
export function holdLifeline(): void {
  addEventListener('messageerror', () => {
    throw new Error('a request could not be read');
  });
  const lock = `marrow-${Math.random()}`;
  navigator.locks
    ?.request(lock, () => new Promise(() => postMessage({ lock } satisfies Lifeline)))
    .catch(() => {});
}
