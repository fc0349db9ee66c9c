import type { Character, Clip } from 'marrow-rig';
import { type EditorState, motionsOf } from '../editor.ts';
import { forgetUnsaved, storeUnsaved } from '../storage.ts';
import { announce, showNotice } from '../ui/messages.ts';
import type { Bench } from './bench.ts';
import type { Motions } from './motions.ts';
import { notesOf } from './notes.ts';
import { poseOnShow } from './poses.ts';
import type { Motion } from './work.ts';

export function downloadName({ character, downloadsPose }: EditorState): string {
  const stem = character.name.replace(/^.*\/|\.[^./]*$/g, '').replace(/-(rigged|posed)$/, '');
  return `${stem}-${downloadsPose ? 'posed' : 'rigged'}.glb`;
}

export function includedMotions(state: EditorState): Motion[] {
  return motionsOf(state).filter(({ name }) => state.included.includes(name));
}

/** Left to the library, a file's own clips pass through whole, with the channels that a `Clip` cannot hold. */
function keepsSourceClips(state: EditorState): boolean {
  const own = state.motions.filter(({ kind }) => kind === 'stored');
  const wanted = includedMotions(state);
  const isJustOwn = wanted.length === own.length && wanted.every(({ kind }) => kind === 'stored');
  return isJustOwn && !state.character.hasSavedWork && (own.length === 0 || !state.corrected);
}

export function download(bench: Bench, motions: Motions): void {
  const { editor } = bench;
  const pose = editor.state.downloadsPose ? poseOnShow(editor.state) : undefined;
  bench.task(downloadName(editor.state), async (character, options) => {
    const { state } = editor;
    const clips: Clip[] = [];
    for (const motion of includedMotions(state)) clips.push(await motions.clipOf(character, motion));
    const glb = await character.export({
      clips: keepsSourceClips(state) ? undefined : clips,
      pose,
      notes: notesOf(state.work),
      ...options,
    });
    const href = URL.createObjectURL(new Blob([glb], { type: 'model/gltf-binary' }));
    Object.assign(document.createElement('a'), { href, download: downloadName(state) }).click();
    // Some browsers read the address only once their own dialogue has closed.
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    editor.set({ saved: state.work });
    announce(`Saved ${downloadName(state)}.`);
  });
}

/** Stores the work in the browser for as long as it differs from what was opened or downloaded. */
export function keepUnsaved({ editor }: Bench): void {
  /** Whose work is stored. Merely opening another model leaves it there. */
  let owner: Character | undefined;
  let writing = false;
  let hasWarned = false;

  async function write(): Promise<void> {
    const { character, files, work, saved } = editor.state;
    writing = true;
    try {
      if (work !== saved) {
        await storeUnsaved({ name: character.name, files, work });
        owner = character;
        editor.set({ stored: work });
      } else if (owner === character) {
        await forgetUnsaved('own');
      }
    } catch {
      if (work !== saved && !hasWarned) {
        showNotice('note', [
          'This browser would not store your work. Download it before you leave the page.',
        ]);
        hasWarned = true;
      }
    }
    writing = false;
    if (work !== editor.state.work || saved !== editor.state.saved) write();
  }

  editor.watch(['work', 'saved'], () => writing || write());
}
