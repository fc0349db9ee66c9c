import type { Axis, Backend } from 'marrow-rig';
import { tipsOf } from '../hierarchy.ts';
import type { Choose, Rigged } from '../rigging.ts';
import { byId } from './dom.ts';
import { createSegments } from './segments.ts';

const AXES: Record<Axis, string> = { '+x': '+X', '-x': '−X', '+y': '+Y', '-y': '−Y', '+z': '+Z', '-z': '−Z' };
const BACKENDS: Record<Backend, string> = { webgpu: 'WebGPU', wasm: 'WASM', geometric: 'geometric' };

/** The facts about a rig, and the guesses, each of which one click corrects. */
export function createReport(choose: Choose) {
  const keep = byId<HTMLInputElement>('keep');
  const body = createSegments('body', { humanoid: 'Humanoid', creature: 'Creature' });
  const up = createSegments('up', AXES);
  const front = createSegments('front', AXES);
  const again = byId('guess-again');
  keep.addEventListener('change', () => choose({ keepSkeleton: keep.checked }));
  again.addEventListener('click', () => choose({ body: undefined, up: undefined, front: undefined }));

  return {
    show({ character, choices, rig }: Rigged): void {
      const { report } = rig;
      const tips = tipsOf(rig.joints).size;
      byId('model-name').textContent = character.name;
      byId('report-joints').textContent = `${report.joints}${tips > 1 ? `, ${tips} of them tips` : ''}`;
      byId('report-triangles').textContent = character.triangleCount.toLocaleString('en');
      byId('report-time').textContent = `${report.seconds.toFixed(2)} s, ${BACKENDS[report.backend]}`;
      byId('report-confidence').textContent = `${Math.round(100 * report.confidence)}%`;
      byId<HTMLMeterElement>('confidence').value = report.confidence;

      byId('keep-row').hidden = !character.hasSkeleton;
      keep.checked = choices.keepSkeleton === true;
      again.hidden = !(choices.body ?? choices.up ?? choices.front);
      byId('guess-hint').hidden = !again.hidden;
      body.show(report.body, (body) => choose({ body }));
      up.show(report.up, (up) => choose({ up, front: undefined }));
      front.show(
        report.front,
        (front) => choose({ up: report.up, front }),
        (axis) => axis[1] === report.up[1],
      );
    },
  };
}
