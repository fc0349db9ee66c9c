import { type Character, type Clip, type OutputFormat, type OutputOptions, PRESETS } from 'marrow-rig';
import { type EditorState, motionsOf } from '../editor.ts';
import { forgetUnsaved, storeUnsaved } from '../storage.ts';
import { saveFile } from '../ui/save-file.ts';
import type { Bench } from './bench.ts';
import type { Motions } from './motions.ts';
import { notesOf } from './notes.ts';
import { poseOnShow } from './poses.ts';
import { isFilesOwn, type Motion } from './work.ts';

const TYPES: Partial<Record<OutputFormat, string>> = { glb: 'model/gltf-binary', vrm: 'model/gltf-binary' };

export function stemOf({ name }: Character): string {
  return name.replace(/^.*\/|\.[^./]*$/g, '').replace(/-(rigged|posed)$/, '');
}

export function formatOf(output: OutputOptions): OutputFormat {
  return output.format ?? PRESETS[output.for ?? 'web']?.format ?? 'glb';
}

/** A PLY holds nothing but a pose, and a VRM must be in its T-pose. */
function isPosed({ downloadsPose }: EditorState, { format }: OutputOptions): boolean {
  return format === 'ply' || (downloadsPose && format !== 'vrm');
}

/** Only the rig as it is here, in a GLB, can be dropped back to carry on. */
const isResumable = (output: OutputOptions) => output.for === undefined && formatOf(output) === 'glb';

export function downloadName(state: EditorState, output: OutputOptions = {}): string {
  const ending = output.for ?? (isPosed(state, output) ? 'posed' : 'rigged');
  return `${stemOf(state.character)}-${ending}.${formatOf(output)}`;
}

export function includedMotions(state: EditorState): Motion[] {
  return motionsOf(state).filter(({ name }) => state.included.includes(name));
}

/** Left to the library, a file's own clips pass through whole, with the channels that a `Clip` cannot hold. */
function keepsSourceClips(state: EditorState): boolean {
  const own = state.motions.filter(isFilesOwn);
  const wanted = includedMotions(state);
  const isJustOwn = wanted.length === own.length && wanted.every(isFilesOwn);
  return isJustOwn && !state.character.hasSavedWork && (own.length === 0 || !state.corrected);
}

/** The file, and the work that it holds. */
export function makeFile(bench: Bench, motions: Motions, output: OutputOptions) {
  const { editor, messages } = bench;
  const pose = isPosed(editor.state, output) ? poseOnShow(editor.state) : undefined;
  return bench.attempt(downloadName(editor.state, output), async (character, options) => {
    const { state } = editor;
    const clips: Clip[] = [];
    const warnings: string[] = [];
    for (const motion of includedMotions(state)) clips.push(await motions.clipOf(character, motion));
    const bytes = await character.export({
      ...output,
      clips: keepsSourceClips(state) || output.format === 'ply' ? undefined : clips,
      pose,
      notes: isResumable(output) ? notesOf(state.work) : undefined,
      onWarning: (warning) => warnings.push(warning),
      ...options,
    });
    if (warnings.length > 0) messages.showNotice('note', warnings);
    const type = TYPES[formatOf(output)] ?? 'application/octet-stream';
    return { file: new File([bytes], downloadName(state, output), { type }), work: state.work };
  });
}

export async function download(bench: Bench, motions: Motions, output: OutputOptions = {}): Promise<void> {
  const { editor, messages } = bench;
  // A failure is already on show.
  const made = await makeFile(bench, motions, output).catch(() => undefined);
  if (!made) return;
  const { file, work } = made;
  if (editor.shell.emit('marrow-download', { file })) saveFile(file);
  if (isResumable(output)) editor.set({ saved: work });
  messages.announce(`Saved ${file.name}.`);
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
