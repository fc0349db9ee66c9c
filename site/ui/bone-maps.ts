import type { BoneMap } from 'marrow-rig';
import type { Motions } from '../actions/motions.ts';
import type { RigController } from '../actions/rig-controller.ts';
import { find, fromTemplate } from '../shell/dom.ts';
import { timelineMotion } from '../store/editor.ts';

const LIMB_BONES = ['Shoulder', 'UpperArm', 'LowerArm', 'Hand', 'UpperLeg', 'LowerLeg', 'Foot', 'Toes'];
const BONES = [
  ...['hips', 'spine', 'chest', 'neck', 'head'],
  ...['left', 'right'].flatMap((side) => LIMB_BONES.map((bone) => side + bone)),
];

const labelOf = (bone: string) =>
  bone
    .replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)
    .replace(/^./, (first) => first.toUpperCase());

/** A list of joints for each bone. Returns what shows a map in them. */
function createForm(details: HTMLElement, apply: (map: BoneMap) => void) {
  const form = find<HTMLFormElement>(details, 'form');
  const selects = BONES.map((name) => {
    const row = form.insertBefore(fromTemplate('field'), find(form, 'button'));
    find(row, 'span').textContent = labelOf(name);
    return row.appendChild(
      Object.assign(document.createElement('select'), { name, ariaLabel: labelOf(name) }),
    );
  });
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    apply(Object.fromEntries(selects.filter(({ value }) => value).map(({ name, value }) => [name, value])));
  });
  return (joints: string[], map: BoneMap) => {
    for (const select of selects) {
      select.replaceChildren(new Option('Not found', ''), ...joints.map((joint) => new Option(joint, joint)));
      select.value = map[select.name] ?? '';
    }
  };
}

/** Where the user corrects which joint is which bone: of another program's rig, and of an added clip. */
export function bindBoneMaps(controller: RigController, motions: Motions): void {
  const { editor } = controller;
  const { byId } = editor.shell.dom;
  const [ofRig, ofClip] = [byId<HTMLDetailsElement>('rig-map'), byId<HTMLDetailsElement>('clip-map')];
  const showRig = createForm(ofRig, (map) =>
    controller.changeRig('Correct the bone map', async (character, options) => ({
      work: { rig: await character.setBoneMap(map, options), corrected: true },
    })),
  );
  const showClip = createForm(ofClip, (map) => motions.setClipMap(map));

  const refresh = controller.latestOnly<void>(async (character) => {
    const motion = timelineMotion(editor.state);
    const names = editor.state.rig.joints.map(({ name }) => name);
    if (ofRig.open) showRig(names, await character.boneMap());
    if (!ofClip.open || motion?.kind !== 'imported') return;
    const { bones, clipMap } = await character.retarget(motion.files, {
      take: motion.take,
      clipMap: motion.clipMap,
    });
    showClip(bones, clipMap);
  });
  for (const details of [ofRig, ofClip]) details.addEventListener('toggle', () => refresh());
  editor.watch(['rig', 'motion', 'motions'], (state) => {
    const { origin, armature } = state.rig.basis;
    ofRig.hidden = origin === 'fitted' && !armature;
    ofClip.hidden = timelineMotion(state)?.kind !== 'imported';
    if (ofRig.open || ofClip.open) refresh();
  });
}
