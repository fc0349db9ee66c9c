import type { CallOptions, Character, Input, Rig, Rigger, RigOptions } from 'marrow-rig';

/** What the user has said about the model, in place of Marrow's guesses and defaults. */
export interface Choices extends Omit<RigOptions, keyof CallOptions> {
  keepSkeleton?: boolean;
}

/** Rigs the character on show again, with these choices changed. */
export type Choose = (changes: Choices) => void;

export interface Rigged {
  character: Character;
  choices: Choices;
  rig: Rig;
  glb: Uint8Array<ArrayBuffer>;
}

let rigger: Rigger | undefined;

export async function open(input: Input, options: CallOptions): Promise<Character> {
  const { createRigger } = await import('marrow-rig');
  rigger ??= createRigger();
  return rigger.open(input, options);
}

export async function rigAndExport(
  character: Character,
  choices: Choices,
  options: CallOptions,
): Promise<Rigged> {
  const { keepSkeleton, body, up, front, ...others } = choices;
  const always = { body, up, front, ...options };
  const rig = await (keepSkeleton ? character.skin(always) : character.rig({ ...others, ...always }));
  return { character, choices, rig, glb: await character.export(options) };
}
