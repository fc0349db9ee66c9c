import { ACTIONS, type Driving } from '../actions/driving.ts';
import { isTyping } from '../shell/shortcuts.ts';
import type { Editor } from '../store/editor.ts';

/** By where the key lies, so that any keyboard has the same cross: right, and away. */
const WAYS: Record<string, [number, number]> = {
  KeyW: [0, 1],
  ArrowUp: [0, 1],
  KeyS: [0, -1],
  ArrowDown: [0, -1],
  KeyA: [-1, 0],
  ArrowLeft: [-1, 0],
  KeyD: [1, 0],
  ArrowRight: [1, 0],
};
const ACTION_KEYS: Record<string, (typeof ACTIONS)[number]> = { Space: 'jump', KeyF: 'attack' };

/** The keys, the stick and the buttons of Play. `azimuth` is the camera's, from the front. */
export function bindPlayPanel(editor: Editor, driving: Driving, azimuth: () => number): void {
  const { dom, signal } = editor.shell;
  const { byId, onClick, onKey } = dom;
  const held = new Set<string>();
  const steer = (right: number, away: number, pace: number) => {
    driving.steering = { way: azimuth() + Math.atan2(right, -away), pace: right || away ? pace : 0 };
  };
  function readKeys({ shiftKey = false }): void {
    const sum = (axis: number) => [...held].reduce((total, code) => total + (WAYS[code]?.[axis] ?? 0), 0);
    steer(sum(0), sum(1), !shiftKey ? 1 : held.has('KeyE') ? 3 : 2);
  }

  function onDown(event: KeyboardEvent): boolean {
    const { code, ctrlKey, metaKey, altKey, target } = event;
    // Arrows and Space still work the controls that use them.
    const isTaken = /^(Arrow|Space)/.test(code) && !(target as Element).matches('body, #frame, canvas');
    if (editor.state.mode !== 'play' || ctrlKey || metaKey || altKey || isTyping(event) || isTaken)
      return false;
    if (code in WAYS || code === 'KeyE') held.add(code);
    if (ACTION_KEYS[code] && !event.repeat) driving.act(ACTION_KEYS[code]);
    readKeys(event);
    return held.has(code) || code in ACTION_KEYS;
  }
  onKey(onDown);
  // Ahead of the camera, which pans by the arrows.
  byId('canvas').addEventListener(
    'keydown',
    (event) => {
      if (!onDown(event)) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    },
    { capture: true },
  );
  const early = { signal, capture: true };
  addEventListener(
    'keyup',
    (event) => {
      held.delete(event.code);
      readKeys(event);
    },
    early,
  );
  addEventListener(
    'blur',
    () => {
      held.clear();
      readKeys({});
    },
    { signal },
  );

  const stick = byId('stick');
  function tilt(right: number, away: number): void {
    const reach = Math.max(Math.hypot(right, away), 1);
    stick.style.setProperty('--tilt', `${(60 * right) / reach}% ${(-60 * away) / reach}%`);
    steer(right, away, Math.min(2 * Math.hypot(right, away), 3));
  }
  function onPointer({ clientX, clientY, pointerId, type }: PointerEvent): void {
    if (type === 'pointerdown') stick.setPointerCapture(pointerId);
    if (!stick.hasPointerCapture(pointerId)) return;
    const { x, y, width } = stick.getBoundingClientRect();
    tilt((2 * (clientX - x)) / width - 1, 1 - (2 * (clientY - y)) / width);
  }
  stick.addEventListener('pointerdown', onPointer);
  stick.addEventListener('pointermove', onPointer);
  stick.addEventListener('lostpointercapture', () => tilt(0, 0));

  for (const name of ACTIONS) {
    const button = onClick(`play-${name}`, () => {
      driving.act(name);
      byId('canvas').focus({ preventScroll: true });
    });
    editor.watch(['builtIn'], ({ builtIn }) =>
      Object.assign(button, { hidden: !builtIn.some((motion) => motion.name === name) }),
    );
  }
  // A click on the tool leaves the focus on its radio button, where the arrows would change the tool.
  byId('modes').addEventListener('pointerup', () =>
    setTimeout(() => editor.state.mode === 'play' && byId('canvas').focus({ preventScroll: true })),
  );
}
