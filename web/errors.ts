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

/** Every failure of the library. The message names the file, the cause and the remedy. */
export class RigError extends Error {
  override readonly name = 'RigError';

  constructor(
    /** Stable across versions, unlike the message. */
    readonly code: ErrorCode,
    /** The message without the file's name. */
    readonly reason: string,
    readonly file?: string,
  ) {
    super(file === undefined ? reason : `${file}: ${reason}`);
  }
}

export function damaged(fault: string): RigError {
  return new RigError('INVALID_FILE', `It is damaged: ${fault}. Export or download it again.`);
}

export function invalidArgument(reason: string): RigError {
  return new RigError('INVALID_ARGUMENT', reason);
}

export function crashed(cause: unknown): RigError {
  return new RigError(
    'INTERNAL',
    `Marrow failed on it (${messageOf(cause)}). Try it exported as a plain GLB, and please report this.`,
  );
}

/** The same error, as that of another file. */
export function blame(error: unknown, file: string): unknown {
  return error instanceof RigError ? new RigError(error.code, error.reason, file) : error;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const MAX_FILE_BYTES = 2 ** 30;

/** `subject` opens the sentence, as in "It" or "Its texture". */
export function checkSize(bytes: number, subject: string, file?: string): void {
  if (bytes <= MAX_FILE_BYTES) return;
  throw new RigError(
    'TOO_LARGE',
    `${subject} is larger than 1 GiB. Decimate it or shrink its textures.`,
    file,
  );
}
