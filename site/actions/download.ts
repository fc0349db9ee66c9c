import {
  type Character,
  type Clip,
  type ExportOptions,
  type Notice,
  type OutputFormat,
  type OutputOptions,
  type Pose,
  PRESETS,
} from 'marrow-rig';
import { notesOf } from '../persistence/notes.ts';
import { saveFile } from '../shell/save-file.ts';
import { ignore } from '../shell/tasks.ts';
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
const isResumable = (output: OutputOptions) =>
  output.for === undefined &&
  formatOf(output) === 'glb' &&
  !(output.triangles || output.lods || output.compress || output.textureSize);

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

async function writeFile(
  state: EditorState,
  motions: Motions,
  output: OutputOptions,
  shown: Pose | undefined,
  options: ExportOptions = {},
) {
  const { character } = state;
  const clips: Clip[] = [];
  const { shapes } = state.pose;
  const included = includedMotions(state);
  for (const motion of included) clips.push(withShapes(await motions.clipOf(character, motion), shapes));
  return character.export({
    ...output,
    clips: keepsSourceClips(state) || output.format === 'ply' ? undefined : clips,
    pose: shown ?? (shapes && { rotations: {}, shapes }),
    notes: isResumable(output)
      ? notesOf({ ...state.work, included: included.map(({ name }) => name) })
      : undefined,
    ...options,
  });
}

const poseFor = (state: EditorState, output: OutputOptions) =>
  isPosed(state, output) ? displayedPose(state) : undefined;

/** The file, and the work that it holds. */
export function makeFile(controller: RigController, motions: Motions, output: OutputOptions) {
  const { editor, messages } = controller;
  const shown = poseFor(editor.state, output);
  return controller.attempt(downloadName(editor.state, output), async (_, options) => {
    const { state } = editor;
    const notices: Notice[] = [];
    const bytes = await writeFile(state, motions, output, shown, {
      onNotice: (notice) => notices.push(notice),
      ...options,
    });
    messages.show('note', sentencesOf(notices, messages));
    const type = TYPES[formatOf(output)] ?? 'application/octet-stream';
    return { file: new File([bytes], downloadName(state, output), { type }), work: state.work };
  });
}

export interface Measurement {
  /** Asked for when its turn comes. Undefined if it is no longer wanted. */
  output(): OutputOptions | undefined;
  /** With nothing, where the file cannot be made. Export then says why. */
  onMeasured(size?: { bytes: number; triangles: number }): void;
}

/** Tells the size of a file by making it. */
export function createMeasurer(controller: RigController, motions: Motions) {
  return controller.latestOnly<Measurement>(async (character, { output: wanted, onMeasured }) => {
    const { state } = controller.editor;
    const output = wanted();
    if (!output) return;
    let triangles = Math.min(output.triangles ?? Infinity, (await character.mesh()).indices.length / 3);
    const onNotice = ({ code, values }: Notice) => {
      if (code === 'OVER_BUDGET') triangles = Number(values.triangles);
    };
    const file = await writeFile(state, motions, output, poseFor(state, output), { onNotice }).catch(ignore);
    onMeasured(file ? { bytes: file.length, triangles } : undefined);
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
