import '@fontsource-variable/bricolage-grotesque';
import '@fontsource-variable/instrument-sans';
import type { NamedFile } from 'marrow-rig';
import { acceptFiles } from './intake/accept.ts';
import { openSubject } from './state/opening.ts';
import type { Work } from './state/work.ts';
import { forgetUnsaved, readUnsaved, type UnsavedWork } from './storage.ts';
import { cancelTasks, runTask } from './tasks.ts';
import { announce, clearMessages, showError, showNotice } from './ui/messages.ts';
import { listSamples } from './ui/sample-list.ts';
import type { Workshop } from './workshop.ts';

let workshop: Workshop | undefined;

acceptFiles({ onModel: openModel, onClip: addClip });
listSamples(openModel);
// A browser that refuses storage has nothing to offer.
readUnsaved().then(offerToRestore, () => {});

/** Replaces whatever is in progress. The character on show is replaced only on success. */
function openModel(title: string, files: Promise<NamedFile[]>, work?: Work): void {
  cancelTasks();
  announce(`Rigging ${title}.`);
  // Three.js loads and starts while the worker is still rigging.
  const loading = import('./workshop.ts');
  loading.then(({ warmUp }) => warmUp()).catch(() => {});

  runTask(title, async (options) => {
    const opened = await openSubject(await files, work, options).catch((error) => {
      if (error?.code !== 'NO_TRIANGLES' || !workshop || !/\.(glb|gltf)$/i.test(title)) throw error;
      // A glTF with no mesh can only be meant as a clip.
      addClip(title, files);
    });
    if (!opened) return;
    const { subject, warnings, isResumed } = opened;
    const replaced = workshop?.unsaved;
    try {
      workshop ??= new (await loading).Workshop(subject);
      await workshop.adopt(subject, work !== undefined, options);
    } catch (error) {
      if (workshop?.character !== subject.character) subject.character.dispose();
      throw error;
    }
    const { report } = subject.work.rig;
    clearMessages('offer');
    showNotice('note', warnings);
    offerToRestore(replaced);
    announce(`${isResumed ? 'Resumed' : 'Rigged'} ${subject.character.name} with ${report.joints} joints.`);
  });
}

function addClip(title: string, files: Promise<NamedFile[]>): void {
  if (document.body.classList.contains('studio')) workshop?.addClip(title, files);
  else showError(`${title} is a clip. Drop a model first, and then the clip to play on it.`);
}

function offerToRestore(unsaved: UnsavedWork | undefined): void {
  if (!unsaved) return;
  const { name, files, work } = unsaved;
  showNotice(
    'offer',
    [`You have unsaved work on ${name}.`],
    [
      { label: 'Restore', run: () => openModel(name, Promise.resolve(files), work) },
      { label: 'Discard', run: () => workshop?.unsaved ?? forgetUnsaved('any').catch(() => {}) },
    ],
  );
}
