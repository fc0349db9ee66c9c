import { OPTIONS } from 'marrow-rig';
import type { KeyEditing } from '../actions/key-editing.ts';
import type { MotionEditing } from '../actions/motion-editing.ts';
import type { PoseEditing } from '../actions/pose-editing.ts';
import { type Editor, type EditorState, motionsOf } from '../store/editor.ts';
import { isFilesOwn, type Style } from '../store/work.ts';
import { createSegments } from './segments.ts';
import { addSlider, asPercent } from './slider.ts';

interface Actions {
  motionEditing: MotionEditing;
  poseEditing: PoseEditing;
  keyEditing: KeyEditing;
}

/** Those that are picked, or else the one that plays. */
const chosenIn = (state: EditorState) =>
  motionsOf(state).filter(({ name }) => (state.picked ?? [state.motion]).includes(name));

/** What can be done to the chosen clips. */
export function bindChosenMotions(editor: Editor, { motionEditing, poseEditing, keyEditing }: Actions): void {
  const { byId, onChange, onClick } = editor.shell.dom;
  const chosen = () => chosenIn(editor.state);
  const field = (id: string) => byId<HTMLInputElement>(id);
  const include = onChange('include', ({ checked }) => motionEditing.include(chosen(), checked));
  const editKeys = onClick('edit-keys', () => keyEditing.open(chosen()[0]?.name));
  const remove = onClick('remove-motion', () => motionEditing.remove(chosen()));
  const takeFrame = onClick('take-frame', () => poseEditing.takeFrame());
  const name = onChange('motion-name', ({ value }) => motionEditing.rename(chosen(), () => value));
  onClick('replace-in-names', () => {
    const [text, replacement] = [field('name-text').value, field('name-replacement').value];
    motionEditing.rename(chosen(), (old) => (text ? old.split(text).join(replacement) : replacement + old));
  });
  const ends = ['trim-start', 'trim-end'].map((id) =>
    onChange(id, (input) => {
      const [start = 0, end = 0] = ends.map(({ valueAsNumber }) => valueAsNumber || 0);
      if (input.reportValidity()) motionEditing.trim(chosen(), [start, end]);
    }),
  );

  editor.watch(['builtIn', 'motions', 'motion', 'picked', 'included'], (state) => {
    const all = chosenIn(state);
    const [first] = all;
    byId('style').hidden = all.length > 0 && all.every(({ kind }) => kind === 'keyed' || kind === 'stored');
    byId('chosen-motion').hidden = !first;
    if (!first) return;
    const ticked = all.filter((motion) => state.included.includes(motion.name)).length;
    Object.assign(include, { checked: ticked === all.length, indeterminate: ticked % all.length > 0 });
    byId('include-label').textContent =
      `Always include ${all.length > 1 ? `these ${all.length}` : 'it'} in the download`;
    byId('one-name').hidden = all.length > 1;
    byId('many-names').hidden = all.length === 1;
    name.value = first.name;
    for (const [end, input] of ends.entries()) input.value = String(first.trim?.[end] || '');
    editKeys.hidden = all.length > 1 || first.kind !== 'keyed';
    takeFrame.hidden = state.picked !== undefined || first.kind === 'keyed';
    remove.hidden = !all.some(
      (motion) => state.motions.includes(motion) && (!isFilesOwn(motion) || state.character.hasSavedWork),
    );
  });
}

/** How built-in and added clips are fitted. */
export function bindStyle(editor: Editor): void {
  const { byId, onChange } = editor.shell.dom;
  const restyle = (label: string, changes: Partial<Style>, gesture?: object) =>
    editor.commit(label, { style: { ...editor.state.style, ...changes } }, {}, gesture);
  const travel = createSegments(byId('travel'), { stay: 'In place', root: 'Root motion' }, (value) =>
    restyle('Root motion', { rootMotion: value === 'root' }),
  );
  const mirror = onChange('mirror-clips', ({ checked }) => restyle('Mirror', { mirror: checked }));
  for (const [name, label] of [
    ['speed', 'Speed'],
    ['energy', 'Energy'],
    ['stride', 'Stride'],
  ] as const) {
    const [least, most] = OPTIONS[name].range;
    const show = addSlider(byId('manner'), {
      label,
      range: [least, Math.min(most, 2), 0.05],
      format: asPercent,
      onInput: (value, gesture) => restyle(label, { [name]: value }, gesture),
    });
    editor.watch(['style'], ({ style }) => show(style[name] ?? OPTIONS[name].default));
  }
  const showSpacing = addSlider(byId('arm-spacing'), {
    label: 'Arm spacing',
    range: [-30, 60, 1],
    format: (degrees) => `${degrees}°`,
    onInput: (armSpacing, gesture) => restyle('Arm spacing', { armSpacing }, gesture),
  });
  editor.watch(['rig', 'style'], ({ rig, style }) => {
    travel.show(style.rootMotion ? 'root' : 'stay');
    mirror.checked = style.mirror === true;
    showSpacing(style.armSpacing);
    byId('arm-spacing').hidden = !rig.limbs.some(({ kind }) => kind === 'arm');
  });
}
