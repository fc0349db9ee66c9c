import type { KeyEditing } from '../actions/key-editing.ts';
import type { Motions } from '../actions/motions.ts';
import type { Player } from '../actions/player.ts';
import type { PoseEditing } from '../actions/pose-editing.ts';
import { reveal } from '../shell/dom.ts';
import { type Editor, motionsOf } from '../store/editor.ts';
import { isFilesOwn } from '../store/work.ts';
import { labelOf } from './motion-label.ts';
import { createSegments } from './segments.ts';
import { addSlider } from './slider.ts';

interface Actions {
  player: Player;
  motions: Motions;
  poseEditing: PoseEditing;
  keyEditing: KeyEditing;
}

export function bindAnimatePanel(
  editor: Editor,
  { player, motions, poseEditing, keyEditing }: Actions,
): void {
  const { byId, onChange, onClick } = editor.shell.dom;
  const chosen = () => editor.state.motion ?? '';
  const list = createSegments<string>(byId('motions'), undefined, (name) => player.play(name || undefined));
  const include = onChange('include', ({ checked }) => motions.include(chosen(), checked));
  const editKeys = onClick('edit-keys', () => keyEditing.open(chosen()));
  const remove = onClick('remove-motion', () => motions.remove(chosen()));
  const takeFrame = onClick('take-frame', () => poseEditing.takeFrame());

  editor.watch(['builtIn', 'motions', 'motion', 'included'], (state) => {
    const all = motionsOf(state);
    const motion = all.find(({ name }) => name === state.motion);
    list.list([['', 'Still'], ...all.map((each): [string, string] => [each.name, labelOf(each)])]);
    list.show(motion?.name ?? '');
    for (const [index, row] of [...byId('motions').querySelectorAll('label')].slice(1).entries()) {
      row.classList.toggle('own', all[index]?.kind !== 'built-in');
      if (all[index] === motion) reveal(row, byId('motions'));
    }
    byId('style').hidden = motion?.kind === 'keyed' || motion?.kind === 'stored';
    byId('chosen-motion').hidden = !motion;
    if (!motion) return;
    include.checked = state.included.includes(motion.name);
    editKeys.hidden = motion.kind !== 'keyed';
    takeFrame.hidden = motion.kind === 'keyed';
    remove.hidden = motion.kind === 'built-in' || (isFilesOwn(motion) && !state.character.hasSavedWork);
  });

  const travel = createSegments(byId('travel'), { stay: 'In place', root: 'Root motion' }, (value) =>
    editor.commit('Root motion', { style: { ...editor.state.style, rootMotion: value === 'root' } }),
  );
  const showSpacing = addSlider(byId('arm-spacing'), {
    label: 'Arm spacing',
    range: [-30, 60, 1],
    format: (degrees) => `${degrees}°`,
    onInput: (armSpacing, gesture) =>
      editor.commit('Arm spacing', { style: { ...editor.state.style, armSpacing } }, {}, gesture),
  });
  editor.watch(['rig', 'style'], ({ rig, style }) => {
    travel.show(style.rootMotion ? 'root' : 'stay');
    showSpacing(style.armSpacing);
    byId('arm-spacing').hidden = !rig.limbs.some(({ kind }) => kind === 'arm');
  });
}
