import '@fontsource-variable/bricolage-grotesque';
import '@fontsource-variable/instrument-sans';
import type { CallOptions, Character, NamedFile } from 'marrow-rig';
import { Editor } from './editor.ts';
import { acceptFiles } from './intake/accept.ts';
import { createPreview } from './preview.ts';
import { type Choices, open, type Rigged, rigAndExport } from './rigging.ts';
import { createDownload } from './ui/download.ts';
import { bindJointList } from './ui/joint-list.ts';
import { announce, clearMessages, showError, showWarnings } from './ui/messages.ts';
import { bindPoseControls } from './ui/pose-controls.ts';
import { createProgress } from './ui/progress.ts';
import { createReport } from './ui/report.ts';
import { createRigOptions } from './ui/rig-options.ts';
import { listSamples } from './ui/sample-list.ts';
import { bindViewTools } from './ui/view-tools.ts';

let shown: Rigged | undefined;
let running: AbortController | undefined;
/** For the character on show, including those of a run in progress. */
let wanted: Choices = {};

const editor = new Editor();
const preview = createPreview(editor);
const download = createDownload();
const progress = createProgress(() => {
  running?.abort();
  settle();
});
const panels = [createReport(choose), createRigOptions(choose)];

bindJointList(editor);
bindPoseControls(editor);
bindViewTools(editor);
acceptFiles(rigFiles);
listSamples(rigFiles);

function rigFiles(title: string, files: Promise<NamedFile[]>): void {
  run(title, async (options) => open(await files, options), {});
}

function choose(changes: Choices): void {
  if (!shown) return;
  const { character } = shown;
  wanted = { ...wanted, ...changes };
  run(character.name, async () => character, wanted);
}

/** Rigs a character in place of any run in progress. The one on show is replaced only on success. */
async function run(title: string, source: (options: CallOptions) => Promise<Character>, choices: Choices) {
  running?.abort();
  const controller = new AbortController();
  const { signal } = controller;
  running = controller;
  clearMessages('error');
  download.offer(undefined);
  progress.start(title);
  preview.warmUp();

  const options: CallOptions = { signal, onProgress: ({ stage }) => signal.aborted || progress.reach(stage) };
  let character: Character | undefined;
  try {
    character = await source(options);
    const rigged = await rigAndExport(character, choices, options);
    signal.throwIfAborted();
    progress.reach('view');
    await preview.show(rigged, signal);
    adopt(rigged);
  } catch (error) {
    if (character !== shown?.character) character?.dispose();
    if (!signal.aborted) showError(error);
  }
  if (!signal.aborted) settle();
}

function adopt(rigged: Rigged): void {
  if (shown?.character !== rigged.character) shown?.character.dispose();
  shown = rigged;
  document.body.classList.add('studio');
  // On a phone the view is above the drop zone and the samples.
  scrollTo(0, 0);
  editor.start(rigged.rig.joints);
  showWarnings(rigged.rig.report.warnings);
  announce(`Rigged ${rigged.character.name} with ${rigged.rig.report.joints} joints.`);
}

/** Returns the page to the character on show, however the run ended. */
function settle(): void {
  running = undefined;
  progress.end();
  download.offer(shown);
  if (!shown) return;
  wanted = shown.choices;
  for (const panel of panels) panel.show(shown);
}
