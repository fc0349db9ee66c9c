import type { CallOptions, Character, Input, Rig, Rigger, RigOptions } from 'marrow-rig';

/** What the user has said about the model, in place of Marrow's guesses. */
export interface Choices extends Pick<RigOptions, 'up' | 'front'> {
  keepSkeleton?: boolean;
}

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
  const { keepSkeleton, ...axes } = choices;
  const rig = await (keepSkeleton ? character.skin(options) : character.rig({ ...axes, ...options }));
  return { character, choices, rig, glb: await character.export(options) };
}
