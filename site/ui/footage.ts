import { displayedFootage, type MotionFitting } from '../actions/motion-fitting.ts';
import type { Editor } from '../store/editor.ts';
import type { Footage } from '../store/footage.ts';
import { JOINT_COLOURS } from '../view/palette.ts';
import { asPercent } from './slider.ts';

/** The video beside the model, with the fitted skeleton drawn over it, and what the fit has to say. */
export function bindFootage(editor: Editor, fitting: MotionFitting): void {
  const { byId, onClick } = editor.shell.dom;
  const canvas = byId<HTMLCanvasElement>('footage-canvas');
  const inset = onClick('footage', () => {
    inset.ariaPressed = String(inset.ariaPressed !== 'true');
  });
  const suggestion = () => displayedFootage(editor.state)?.suggestions[0];
  const addJoint = onClick('add-suggested', () => fitting.followAgain(suggestion()?.edit));
  const again = onClick('fit-again', () => fitting.followAgain());

  editor.watch(['fits', 'mode', 'motion', 'motions', 'rig'], (state) => {
    const footage = displayedFootage(state);
    inset.hidden = byId('fit').hidden = !footage;
    if (!footage) return;
    const { overlap } = footage;
    const isCurrent = footage.rig === state.rig;
    const mean = overlap.reduce((sum, share) => sum + share, 0) / overlap.length;
    byId('fit-summary').textContent =
      `Its outline matches the video’s by ${asPercent(mean)}, and by ${asPercent(Math.min(...overlap))} at worst.`;
    byId('fit-advice').textContent = isCurrent ? (suggestion()?.message ?? '') : 'The rig has changed since.';
    addJoint.hidden = !isCurrent || !suggestion();
    again.hidden = isCurrent;
  });

  editor.watch(['fits', 'mode', 'motion', 'motions', 'time'], (state) => {
    const footage = displayedFootage(state);
    if (!footage) return;
    const { frames, fps } = footage.video;
    const index = Math.min(Math.round(state.time * fps), frames.length - 1);
    const frame = frames[index];
    if (frame) draw(canvas, frame, footage, index);
  });
}

function draw(canvas: HTMLCanvasElement, frame: ImageData, { overlay, rig }: Footage, index: number): void {
  const { width, height } = frame;
  const context = Object.assign(canvas, { width, height }).getContext('2d');
  const positions = overlay[index];
  if (!context || !positions) return;
  const pixelOf = (joint: number) =>
    [width * (positions[2 * joint] ?? 0), height * (positions[2 * joint + 1] ?? 0)] as const;
  const thickness = Math.max(width, height) / 130;
  context.putImageData(frame, 0, 0);
  context.lineCap = 'round';
  for (const isOutline of [true, false]) {
    context.lineWidth = isOutline ? 1.8 * thickness : thickness;
    for (const [joint, { parent }] of rig.joints.entries()) {
      if (parent < 0) continue;
      context.strokeStyle = isOutline ? '#141214' : (JOINT_COLOURS[parent % JOINT_COLOURS.length] ?? '');
      context.beginPath();
      context.moveTo(...pixelOf(parent));
      context.lineTo(...pixelOf(joint));
      context.stroke();
    }
  }
}
