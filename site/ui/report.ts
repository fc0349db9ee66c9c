import type { Axis } from 'marrow-rig';
import { tipsOf } from '../hierarchy.ts';
import type { Choices, Rigged } from '../rigging.ts';
import { byId } from './dom.ts';

const AXES: Axis[] = ['+x', '-x', '+y', '-y', '+z', '-z'];

/** The facts about a rig, and the choices that rig the same character again. */
export function createReport(onChoice: (rigged: Rigged, choices: Choices) => void) {
  const keep = byId<HTMLInputElement>('keep');
  const up = byId<HTMLSelectElement>('up');
  const front = byId<HTMLSelectElement>('front');
  for (const select of [up, front]) {
    select.append(...AXES.map((axis) => new Option(axis.toUpperCase().replace('-', '−'), axis)));
  }

  return {
    show(rigged: Rigged): void {
      const { character, choices, rig } = rigged;
      const { report } = rig;
      const tips = tipsOf(rig.joints).size;
      byId('model-name').textContent = character.name;
      byId('report-joints').textContent = `${report.joints}${tips > 1 ? `, ${tips} of them tips` : ''}`;
      byId('report-triangles').textContent = character.triangleCount.toLocaleString('en');
      byId('report-time').textContent = `${report.seconds.toFixed(2)} s`;
      byId('report-body').textContent = `${report.body}, ${report.plan}`;

      byId('keep-row').hidden = !character.hasSkeleton;
      keep.checked = up.disabled = front.disabled = choices.keepSkeleton === true;
      up.value = report.up;
      front.value = report.front;
      for (const option of front.options) option.disabled = option.value[1] === report.up[1];

      keep.onchange = () => onChoice(rigged, { ...choices, keepSkeleton: keep.checked });
      up.onchange = () => onChoice(rigged, { up: up.value as Axis });
      front.onchange = () => onChoice(rigged, { up: report.up, front: front.value as Axis });
    },
  };
}
