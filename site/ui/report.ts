import { type Backend, type Character, type Notice, OPTIONS, type Rig } from 'marrow-rig';
import type { Rerig } from '../actions/rerig.ts';
import type { RigEditing } from '../actions/rig-editing.ts';
import { sentencesOf } from '../actions/sentences.ts';
import type { Editor } from '../store/editor.ts';
import { tipsOf } from '../store/hierarchy.ts';
import type { Choices } from '../store/work.ts';
import { pickFiles } from './file-input.ts';
import { addControl } from './rig-options.ts';
import { createSegments } from './segments.ts';

const BACKENDS: Record<Backend, string> = { webgpu: 'WebGPU', wasm: 'WASM', geometric: 'geometric' };

/** Notices that ask nothing of the user. They come last. */
const DONE = ['CUT_FREE', 'SCENERY_HELD', 'SCENERY_DROPPED'];
const DOUBTS = ['NOT_A_CHARACTER', 'NOT_A_HUMANOID', 'LOW_CONFIDENCE'];

/** Only the first few are in view, so what is wrong with the rig comes before what is wrong with the file. */
function urgencyOf({ code }: Notice, { flaws }: Rig): number {
  if (DOUBTS.includes(code)) return 2;
  return DONE.includes(code) ? -1 : Number(flaws.some(({ notice }) => notice.code === code));
}

/** The facts about a rig, and the guesses, each of which one click corrects. */
export function bindReport(editor: Editor, rerig: Rerig, rigEditing: RigEditing): void {
  const { byId, onChange, onClick } = editor.shell.dom;
  const keep = onChange('keep', ({ checked }) => rerig({ keepSkeleton: checked }));
  const body = createSegments(byId('body'), OPTIONS.body.labels, (body) => rerig({ body, plan: undefined }));
  const showPlan = addControl(
    byId('plan'),
    'plan',
    OPTIONS.plan,
    (plan) => rerig({ plan, detail: undefined } as Choices),
    editor.shell.dom,
  );
  const up = createSegments(byId('up'), OPTIONS.up.labels, (up) => rerig({ up, front: undefined }));
  const front = createSegments(byId('front'), OPTIONS.front.labels, (front) =>
    rerig({ up: editor.state.rig.report.up, front }),
  );
  const again = onClick('guess-again', () =>
    rerig({ body: undefined, plan: undefined, up: undefined, front: undefined }),
  );
  const startOver = onClick('start-over', () =>
    rerig(editor.state.choices.keepSkeleton ? { keepSkeleton: false } : {}),
  );
  pickFiles(editor.shell.dom, 'like-files', 'choose-like', (files) => rerig({}, files));
  const detail = onChange('detail', ({ valueAsNumber }) => rerig({ detail: valueAsNumber, plan: undefined }));
  Object.assign(detail, { min: OPTIONS.detail.range[0], max: OPTIONS.detail.range[1] });
  const skeletons = createSegments<string>(byId('skeletons'), undefined, (index) =>
    rigEditing.useSample(Number(index)),
  );

  let seen: { character: Character; dismissed: Set<string> } | undefined;
  editor.watch(['rig'], ({ character, isResumed, rig }) => {
    const { messages } = editor.shell;
    // Marrow's own file is the same work, whatever becomes of its skeleton.
    const notices = rig.report.notices.filter(
      ({ code }) => !character.hasSavedWork || code !== 'SKELETON_REPLACED',
    );
    notices.sort((one, other) => urgencyOf(other, rig) - urgencyOf(one, rig));
    const warnings = [...new Set(sentencesOf(notices, messages))];
    if (seen?.character !== character) seen = { character, dismissed: new Set(isResumed ? warnings : []) };
    messages.showWarnings(warnings, seen.dismissed);
  });

  // However a run ends, the controls go back to the displayed rig.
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
    again.hidden = !(choices.body ?? choices.plan ?? choices.up ?? choices.front);
    byId('guess-hint').hidden = !again.hidden;
    startOver.hidden = !corrected && !rig.parts && rig.basis.origin === 'fitted';
    body.show(report.body);
    up.show(report.up);
    front.show(report.front, (axis) => axis[1] === report.up[1]);

    const isSampled =
      choices.method === 'tokens' || (choices.method !== 'geometric' && report.body === 'creature');
    byId('plan').hidden = byId('sampling').hidden = keep.checked || !isSampled;
    byId('samples-row').hidden = samples.skeletons.length < 2;
    showPlan(choices.plan ?? OPTIONS.plan.default);
    detail.valueAsNumber = choices.detail ?? OPTIONS.detail.default;
    skeletons.list(samples.skeletons.map((_, index) => [String(index), String(index + 1)]));
    skeletons.show(String(samples.chosen));
  });
}
