import { type KeyEditing, keyAtPlayhead } from '../actions/key-editing.ts';
import { type Player, spanOf } from '../actions/player.ts';
import { draftOf, type Editor, timelineMotion } from '../store/editor.ts';
import { FPS, onFrame } from '../store/frames.ts';
import { followArrows, followPress, isMainPress } from '../view/gestures.ts';

const FRAME_KEYS: Record<string, number> = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

export function bindTimeline(editor: Editor, player: Player, keyEditing: KeyEditing): void {
  const { byId, onClick, onKey } = editor.shell.dom;
  const slider = byId<HTMLInputElement>('time');
  const play = onClick('play', () => player.toggle());
  const deleteKey = onClick('delete-key', () => keyEditing.deleteKey());
  onClick('add-key', () => keyEditing.addKey());

  const scrub = (time: number) => player.scrub(Math.max(0, Math.min(onFrame(time), spanOf(editor.state))));
  slider.addEventListener('input', () => scrub(slider.valueAsNumber));
  slider.addEventListener('keydown', (event) => {
    const frames = FRAME_KEYS[event.key];
    if (!frames) return;
    event.preventDefault();
    scrub(editor.state.time + frames / FPS);
  });
  onKey((event) => {
    // On anything else, Space belongs to the control that has the focus.
    const isFree = (event.target as Element).matches(
      'body, #frame, canvas, [type=range], [type=radio]:checked',
    );
    if (event.key !== ' ' || !isFree) return false;
    player.toggle();
    return true;
  });

  editor.watch(['playing', 'mode', 'motions', 'draft'], (state) => {
    play.ariaLabel = state.playing ? 'Pause' : 'Play';
    play.classList.toggle('playing', state.playing);
    play.disabled = state.mode === 'pose' && !timelineMotion(state);
  });
  editor.watch(['time', 'clip', 'mode', 'motions', 'draft'], (state) => {
    const span = spanOf(state);
    const time = Math.min(state.time, span);
    slider.max = String(span);
    slider.valueAsNumber = time;
    slider.disabled = span === 0;
    // While it plays, a screen reader would read out every frame.
    if (!state.playing) slider.ariaValueText = `${time.toFixed(2)} seconds`;
    byId('clock').textContent = `${time.toFixed(2)} / ${span.toFixed(2)} s`;
    deleteKey.disabled = !keyAtPlayhead(state);
  });
  bindKeys(editor, player, keyEditing);
}

/** A diamond for each key of the draft. A click goes to it, and a drag moves it in time. */
function bindKeys(editor: Editor, player: Player, keyEditing: KeyEditing): void {
  const { byId } = editor.shell.dom;
  const track = byId('keys');

  function addDiamond(index: number): HTMLElement {
    const button = track.appendChild(document.createElement('button'));
    const timeNow = () => draftOf(editor.state)?.keys[index]?.time ?? 0;
    const start = () => {
      const [from, secondsPerPixel, gesture] = [timeNow(), spanOf(editor.state) / track.clientWidth, {}];
      return {
        move: ({ x }: { x: number }) => keyEditing.moveKey(index, from + x * secondsPerPixel, gesture),
      };
    };
    button.addEventListener('click', () => player.scrub(timeNow(), true));
    button.addEventListener('pointerdown', (event) => isMainPress(event) && followPress(event, start));
    followArrows(button, start);
    return button;
  }

  editor.watch(['mode', 'motions', 'draft'], (state) => {
    const keys = (state.mode === 'pose' && draftOf(state)?.keys) || [];
    while (track.children.length > keys.length) track.lastChild?.remove();
    for (const [index, { time }] of keys.entries()) {
      const diamond = (track.children[index] as HTMLElement | undefined) ?? addDiamond(index);
      diamond.ariaLabel = diamond.title = `Key at ${time.toFixed(2)} s`;
      diamond.style.left = `${(100 * time) / spanOf(state)}%`;
    }
  });
}
