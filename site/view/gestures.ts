import { Vector2 } from 'three';

/** In CSS pixels. */
const CLICK_SLIP = 4;
const KEY_STEP = 6;
const ARROWS: Record<string, [x: number, y: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export interface Drag {
  /** `shift` is in pixels from where the drag began. */
  move(shift: Vector2): void;
  end?(how: 'done' | 'cancelled'): void;
}

export function isMainPress({ isPrimary, button }: PointerEvent): boolean {
  return isPrimary && button === 0;
}

/** Follows a press. It becomes a drag once it has moved, and is a tap if it never does. */
export function followPress(press: PointerEvent, start: () => Drag | undefined, onTap?: () => void): void {
  const listening = new AbortController();
  let drag: Drag | undefined;
  let hasMoved = false;
  const on = (type: 'pointermove' | 'pointerup' | 'pointercancel', handle: (event: PointerEvent) => void) =>
    addEventListener(type, (event) => event.pointerId === press.pointerId && handle(event), {
      signal: listening.signal,
      capture: true,
    });

  on('pointermove', ({ x, y }) => {
    const shift = new Vector2(x - press.x, y - press.y);
    if (!hasMoved && shift.length() <= CLICK_SLIP) return;
    if (!hasMoved) drag = start();
    hasMoved = true;
    drag?.move(shift);
  });
  on('pointerup', () => {
    listening.abort();
    if (hasMoved) drag?.end?.('done');
    else onTap?.();
  });
  on('pointercancel', () => {
    listening.abort();
    drag?.end?.('cancelled');
  });
}

/** Makes the arrow keys a drag, which lasts until the key comes up. Shift takes longer steps. */
export function followArrows(element: HTMLElement, start: () => Drag | undefined): void {
  let held: { drag: Drag | undefined; shift: Vector2 } | undefined;
  const release = () => {
    held?.drag?.end?.('done');
    held = undefined;
  };
  element.addEventListener('keydown', (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    held ??= { drag: start(), shift: new Vector2() };
    held.drag?.move(held.shift.addScaledVector(new Vector2(...arrow), (event.shiftKey ? 5 : 1) * KEY_STEP));
  });
  element.addEventListener('keyup', ({ key }) => ARROWS[key] && release());
  element.addEventListener('blur', release);
}
