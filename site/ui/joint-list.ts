import type { Joint } from 'marrow-rig';
import { find, fromTemplate, reveal } from '../shell/dom.ts';
import type { Editor } from '../store/editor.ts';
import { childrenOf, shortName, tipsOf } from '../store/hierarchy.ts';
import { JOINT_COLOURS } from '../view/palette.ts';

/** Radio buttons, so that the browser supplies arrow keys and screen reader support. */
export function bindJointList(editor: Editor): void {
  const { byId, onKey, root } = editor.shell.dom;
  const list = byId('joints');
  let rows = new Map<number, HTMLElement>();
  let listed = '';

  function makeRow(joint: Joint, index: number, depth: number): HTMLElement {
    const row = fromTemplate('joint');
    find(row, 'span').textContent = shortName(joint.name) || `Joint ${index}`;
    row.title = joint.name;
    row.style.setProperty('--depth', String(depth));
    row.style.setProperty('--colour', JOINT_COLOURS[index % JOINT_COLOURS.length] ?? null);
    row.addEventListener('change', () => editor.set({ selected: index }));
    return row;
  }

  editor.watch(['rig', 'mode'], ({ rig, mode }) => {
    const wanted = outline(rig.joints, mode === 'joints');
    // Rows that are made again lose the focus, and most changes leave them as they were.
    const key = JSON.stringify(wanted.map(({ joint, index, depth }) => [joint.name, index, depth]));
    if (key === listed) return;
    listed = key;
    const hadFocus = list.contains(root.activeElement);
    rows = new Map(wanted.map(({ joint, index, depth }) => [index, makeRow(joint, index, depth)]));
    list.replaceChildren(...rows.values());
    if (hadFocus) list.querySelector('input')?.focus({ preventScroll: true });
  });
  editor.watch(['rig', 'mode', 'pose'], ({ rig, mode, pose }) => {
    for (const [index, row] of rows) {
      const isPosed = mode === 'pose' && Object.hasOwn(pose.rotations, rig.joints[index]?.name ?? '');
      row.classList.toggle('posed', isPosed);
    }
  });
  editor.watch(['rig', 'mode', 'selected'], ({ selected }) => {
    for (const [index, row] of rows) {
      find<HTMLInputElement>(row, 'input').checked = index === selected;
      if (index === selected) reveal(row, list);
    }
  });
  onKey(({ key }) => {
    if (key !== 'Escape' || editor.state.selected === undefined || root.querySelector(':popover-open'))
      return false;
    editor.set({ selected: undefined });
    return true;
  });
}

/** Depth first. Only the start of a branch is indented, so a long tail stays in view. */
function outline(joints: readonly Joint[], withTips: boolean) {
  const tips = withTips ? new Set() : tipsOf(joints);
  const children = childrenOf(joints).map((list) => list.filter((child) => !tips.has(child)));
  const rows: { joint: Joint; index: number; depth: number }[] = [];

  function visit(index: number, depth: number, startsBranch: boolean): void {
    const joint = joints[index];
    const below = children[index] ?? [];
    if (joint) rows.push({ joint, index, depth });
    const forks = below.length > 1;
    for (const child of below) visit(child, forks || startsBranch ? depth + 1 : depth, forks);
  }

  for (const [index, { parent }] of joints.entries()) if (parent < 0) visit(index, 0, false);
  return rows;
}
