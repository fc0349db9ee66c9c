import {
  type Character,
  type Clip,
  type Notice,
  type OutputFormat,
  type OutputOptions,
  type Pose,
  PRESETS,
} from 'marrow-rig';
import { notesOf } from '../persistence/notes.ts';
import { saveFile } from '../shell/save-file.ts';
import { type EditorState, motionsOf, timelineMotion } from '../store/editor.ts';
import { displayedPose } from '../store/poses.ts';
import { isFilesOwn, type Motion } from '../store/work.ts';
import type { Motions } from './motions.ts';
import type { RigController } from './rig-controller.ts';
import { sentencesOf } from './sentences.ts';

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

/** Those that are ticked, and the one on show unless only its pose is wanted. */
export function includedMotions(state: EditorState): Motion[] {
  const shown = state.source === 'clip' && !state.downloadsPose ? timelineMotion(state) : undefined;
  return motionsOf(state).filter((motion) => motion === shown || state.included.includes(motion.name));
}

const isAsInFile = (motion: Motion) =>
  motion.kind === 'stored' && !motion.fitted && motion.name === motion.clip.name && !motion.trim;

/** Left to the library, a file's own clips pass through whole, with the channels that a `Clip` cannot hold. */
function keepsSourceClips(state: EditorState): boolean {
  const own = state.motions.filter(isFilesOwn);
  const wanted = includedMotions(state);
  const isJustOwn = wanted.length === own.length && wanted.every(isAsInFile);
  return isJustOwn && !state.character.hasSavedWork && (own.length === 0 || !state.corrected);
}

/** A channel keys all of a mesh's shapes or none, so those that the clip leaves alone are held as they are set. */
function withShapes(clip: Clip, set: Pose['shapes']): Clip {
  if (!set || !clip.shapes) return clip;
  const held = Object.entries(set).map(([name, weight]) => [name, clip.times.map(() => weight)]);
  return { ...clip, shapes: { ...Object.fromEntries(held), ...clip.shapes } };
}

/** The file, and the work that it holds. */
export function makeFile(controller: RigController, motions: Motions, output: OutputOptions) {
  const { editor, messages } = controller;
  const shown = isPosed(editor.state, output) ? displayedPose(editor.state) : undefined;
  return controller.attempt(downloadName(editor.state, output), async (character, options) => {
    const { state } = editor;
    const clips: Clip[] = [];
    const notices: Notice[] = [];
    const { shapes } = state.pose;
    const included = includedMotions(state);
    for (const motion of included) clips.push(withShapes(await motions.clipOf(character, motion), shapes));
    const bytes = await character.export({
      ...output,
      clips: keepsSourceClips(state) || output.format === 'ply' ? undefined : clips,
      pose: shown ?? (shapes && { rotations: {}, shapes }),
      notes: isResumable(output)
        ? notesOf({ ...state.work, included: included.map(({ name }) => name) })
        : undefined,
      onNotice: (notice) => notices.push(notice),
      ...options,
    });
    messages.show('note', sentencesOf(notices, messages));
    const type = TYPES[formatOf(output)] ?? 'application/octet-stream';
    return { file: new File([bytes], downloadName(state, output), { type }), work: state.work };
  });
}

export async function download(
  controller: RigController,
  motions: Motions,
  output: OutputOptions = {},
): Promise<void> {
  const { editor, messages } = controller;
  // A failure is already displayed.
  const made = await makeFile(controller, motions, output).catch(() => undefined);
  if (!made) return;
  const { file, work } = made;
  if (editor.shell.emit('marrow-download', { file })) saveFile(file);
  if (isResumable(output)) editor.set({ saved: work });
  messages.announce(`Saved ${file.name}.`);
}
