import { describeNotice, type Naming, type Reason } from './notices.js';

export type ErrorCode =
  | 'INVALID_ARGUMENT'
  | 'UNSUPPORTED_FORMAT'
  | 'INVALID_FILE'
  | 'NEWER_VERSION'
  | 'MISSING_FILE'
  | 'TOO_LARGE'
  | 'NO_TRIANGLES'
  | 'NO_SURFACE'
  | 'NO_SKELETON'
  | 'NO_RIG'
  | 'NO_CLIP'
  | 'NO_MATCH'
  | 'WRONG_BODY'
  | 'OUT_OF_MEMORY'
  | 'CANCELLED'
  | 'DISPOSED'
  | 'LOAD_FAILED'
  | 'INTERNAL';

const describeReason = (reason: string | Reason, naming?: Naming) =>
  typeof reason === 'string' ? reason : describeNotice(reason, naming);

/** Every failure of the library. The message names the file, the cause and the remedy. */
export class RigError extends Error {
  override readonly name = 'RigError';
  /** The message without the file's name. */
  readonly reason: string;

  constructor(
    /** Stable across versions, unlike the message. */
    readonly code: ErrorCode,
    /** The reason as it was given: as data where it names an option or a verb. */
    readonly detail: string | Reason,
    readonly file?: string,
  ) {
    super(`${file === undefined ? '' : `${file}: `}${describeReason(detail)}`);
    this.reason = describeReason(detail);
  }

  /** `reason`, with options and verbs named for another interface. */
  describe(naming: Naming): string {
    return describeReason(this.detail, naming);
  }
}

export function damaged(fault: string): RigError {
  return new RigError('INVALID_FILE', `It is damaged: ${fault}. Export or download it again.`);
}

export function invalidArgument(reason: string | Reason): RigError {
  return new RigError('INVALID_ARGUMENT', reason);
}

// As V8, SpiderMonkey, JavaScriptCore, Emscripten, ONNX Runtime and the system put it.
const NO_MEMORY =
  /out of memory|allocation failed|(cannot|could not|failed to) (allocate|enlarge|grow)|bad_alloc|\bOOM\b|ENOMEM/i;

export function isOutOfMemory(cause: unknown): boolean {
  return NO_MEMORY.test(messageOf(cause));
}

export function outOfMemory(cause = 'There is not enough memory for it'): RigError {
  return new RigError(
    'OUT_OF_MEMORY',
    `${cause}. Close other programs or raise the limit on memory. A large model may need decimating.`,
  );
}

/** For what was thrown by anything but Marrow's own checks. */
export function crashed(cause: unknown): RigError {
  if (isOutOfMemory(cause)) return outOfMemory();
  return new RigError(
    'INTERNAL',
    `Marrow failed on it (${messageOf(cause)}). Try it exported as a plain GLB, and please report this.`,
  );
}

/** The same error, naming `file` as its cause in place of the model. */
export function withFile(error: unknown, file: string): unknown {
  return error instanceof RigError ? new RigError(error.code, error.detail, file) : error;
}

export function stopped(cause: unknown): RigError {
  if (isOutOfMemory(cause)) return outOfMemory();
  return new RigError(
    'INTERNAL',
    `Marrow's worker stopped (${messageOf(cause)}). Nothing else is lost: try again, and please report this if it recurs.`,
  );
}

/** `what` opens the sentence. */
export function notLoaded(what: string, cause: unknown): RigError {
  // V8 reserves 10 GiB of addresses for each WebAssembly memory, however little of it is used.
  if (isOutOfMemory(cause)) {
    const reason = `${what} cannot start in the memory that it is allowed. Close other programs, or lift a limit on address space such as ulimit -v.`;
    return new RigError('OUT_OF_MEMORY', reason);
  }
  return new RigError(
    'LOAD_FAILED',
    `${what} did not load (${messageOf(cause)}). Check where it is loaded from.`,
  );
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export const MAX_FILE_BYTES = 2 ** 30;

/** `subject` opens the sentence, as in "It" or "Its texture". */
export function checkSize(bytes: number, subject: string, file?: string): void {
  if (bytes <= MAX_FILE_BYTES) return;
  throw new RigError(
    'TOO_LARGE',
    `${subject} is larger than 1 GiB. Decimate it or shrink its textures.`,
    file,
  );
}
