import type { Character, Clip } from 'marrow-rig';
import { type EditorState, motionsOf } from '../editor.ts';
import { forgetUnsaved, storeUnsaved } from '../storage.ts';
import { saveFile } from '../ui/save-file.ts';
import type { Bench } from './bench.ts';
import type { Motions } from './motions.ts';
import { notesOf } from './notes.ts';
import { poseOnShow } from './poses.ts';
import type { Motion, Work } from './work.ts';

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

/** Makes the file, and gives it to `use` with the work that it holds. */
function withFile<Result>(bench: Bench, motions: Motions, use: (file: File, work: Work) => Result) {
  const { editor } = bench;
  const pose = editor.state.downloadsPose ? poseOnShow(editor.state) : undefined;
  return bench.attempt(downloadName(editor.state), async (character, options) => {
    const { state } = editor;
    const clips: Clip[] = [];
    for (const motion of includedMotions(state)) clips.push(await motions.clipOf(character, motion));
    const glb = await character.export({
      clips: keepsSourceClips(state) ? undefined : clips,
      pose,
      notes: notesOf(state.work),
      ...options,
    });
    return use(new File([glb], downloadName(state), { type: 'model/gltf-binary' }), state.work);
  });
}

export function exportFile(bench: Bench, motions: Motions): Promise<File> {
  return withFile(bench, motions, (file) => file);
}

export function download(bench: Bench, motions: Motions): void {
  const { editor, messages } = bench;
  withFile(bench, motions, (file, work) => {
    if (editor.shell.emit('marrow-download', { file })) saveFile(file);
    editor.set({ saved: work });
    messages.announce(`Saved ${file.name}.`);
  }).catch(() => {});
}

/** Stores the work in the browser for as long as it differs from what was opened or downloaded. */
export function keepUnsaved({ editor, messages }: Bench): void {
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
        messages.showNotice('note', [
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
