import { notesOf } from '../../../site/persistence/notes.ts';
import { freshWork } from '../../../site/store/work.ts';
import { figureGlb, figureWithShape } from './figure.ts';

export const SHAPE = '<i>belly</i>';

let made: Promise<Uint8Array> | undefined;

async function make(): Promise<Uint8Array> {
  // Not at the top: listing the tests must work before the library is built.
  const { createRigger } = await import('marrow-rig');
  const rigger = createRigger();
  try {
    const character = await rigger.open(await figureGlb(figureWithShape(SHAPE)));
    const work = freshWork(await character.rig({ fingers: 0 }));
    return await character.export({ notes: notesOf({ ...work, choices: { method: 'geometric' } }) });
  } finally {
    rigger.dispose();
  }
}

/** The figure as a humanoid with a blend shape. The page resumes and edits it without starting a network. */
export function riggedFigure(): Promise<Uint8Array> {
  made ??= make();
  return made;
}
