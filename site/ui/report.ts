import type { Axis, Backend, Character } from 'marrow-rig';
import type { Editor } from '../editor.ts';
import type { Choose } from '../state/choosing.ts';
import type { Correcting } from '../state/correcting.ts';
import { tipsOf } from '../state/hierarchy.ts';
import { createSegments } from './segments.ts';

const AXES: Record<Axis, string> = { '+x': '+X', '-x': '−X', '+y': '+Y', '-y': '−Y', '+z': '+Z', '-z': '−Z' };
const BACKENDS: Record<Backend, string> = { webgpu: 'WebGPU', wasm: 'WASM', geometric: 'geometric' };

/** The facts about a rig, and the guesses, each of which one click corrects. */
export function bindReport(editor: Editor, choose: Choose, correcting: Correcting): void {
  const { byId, onChange, onClick } = editor.shell.dom;
  const keep = onChange('keep', ({ checked }) => choose({ keepSkeleton: checked }));
  const body = createSegments(byId('body'), { humanoid: 'Humanoid', creature: 'Creature' }, (body) =>
    choose({ body }),
  );
  const up = createSegments(byId('up'), AXES, (up) => choose({ up, front: undefined }));
  const front = createSegments(byId('front'), AXES, (front) =>
    choose({ up: editor.state.rig.report.up, front }),
  );
  const again = onClick('guess-again', () => choose({ body: undefined, up: undefined, front: undefined }));
  const startOver = onClick('start-over', () => choose({}));
  const detail = onChange('detail', ({ valueAsNumber }) => choose({ detail: valueAsNumber }));
  const skeletons = createSegments<string>(byId('skeletons'), undefined, (index) =>
    correcting.useSample(Number(index)),
  );

  let warned: { character?: Character; warnings: string[] } = { warnings: [] };
  editor.watch(['rig'], ({ character, rig: { report } }) => {
    editor.shell.messages.showWarnings(
      report.warnings,
      warned.character === character ? warned.warnings : [],
    );
    warned = { character, warnings: report.warnings };
  });

  // However a run ends, the controls go back to the rig on show.
  editor.watch(['busy'], ({ busy, character, choices, corrected, rig, samples }) => {
    if (busy) return;
    const { report } = rig;
    const tips = tipsOf(rig.joints).size;
    byId('model-name').textContent = character.name;
    byId('report-joints').textContent = `${report.joints}${tips > 1 ? `, ${tips} of them tips` : ''}`;
    byId('report-kind').textContent = character.triangleCount > 0 ? 'Triangles' : 'Splats';
    byId('report-triangles').textContent = (character.triangleCount || character.vertexCount).toLocaleString(
      'en',
    );
    byId('report-time').textContent = `${report.seconds.toFixed(2)} s, ${BACKENDS[report.backend]}`;
    // A file does not record how long its rig took.
    byId('report-timed').hidden = byId('report-time').hidden = report.seconds === 0;
    byId('report-confidence').textContent = `${Math.round(100 * report.confidence)}%`;
    byId<HTMLMeterElement>('confidence').value = report.confidence;

    byId('keep-row').hidden = !character.hasSkeleton;
    keep.checked = choices.keepSkeleton === true;
    again.hidden = !(choices.body ?? choices.up ?? choices.front);
    byId('guess-hint').hidden = !again.hidden;
    startOver.hidden = !corrected && !character.hasSavedWork;
    body.show(report.body);
    up.show(report.up);
    front.show(report.front, (axis) => axis[1] === report.up[1]);

    const isSampled =
      choices.method === 'tokens' || (choices.method !== 'geometric' && report.body === 'creature');
    byId('sampling').hidden = keep.checked || !isSampled;
    byId('samples-row').hidden = samples.skeletons.length < 2;
    detail.valueAsNumber = choices.detail ?? 0;
    skeletons.list(samples.skeletons.map((_, index) => [String(index), String(index + 1)]));
    skeletons.show(String(samples.chosen));
  });
}
