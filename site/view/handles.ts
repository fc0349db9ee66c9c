import type { Vector2, Vector3 } from 'three';
import { type Drag, followArrows, followPress, isMainPress } from './gestures.ts';
import type { Viewer } from './viewer.ts';

export interface Handle {
  /** Also its identity. */
  label: string;
  look: 'end' | 'bend' | 'gaze' | 'picked';
  /** In world space. */
  position(): Vector3;
  start(): Drag;
  onTap?(): void;
}

export function moveTo(element: HTMLElement, { x, y }: Vector2): void {
  element.style.translate = `${x}px ${y}px`;
}

/** Buttons that lie over points of the model, so that a finger and the arrow keys can drag them too. */
export class Handles {
  readonly #layer: HTMLElement;
  readonly #shown = new Map<string, { handle: Handle; button: HTMLButtonElement }>();

  constructor(private readonly viewer: Viewer) {
    this.#layer = viewer.editor.shell.dom.byId('handles');
    viewer.viewport.afterDraw.push(() => this.#follow());
  }

  /** A handle that was already there keeps its button, and with it the focus. */
  show(handles: Handle[]): void {
    for (const [label, { button }] of this.#shown) {
      if (handles.some((handle) => handle.label === label)) continue;
      button.remove();
      this.#shown.delete(label);
    }
    for (const handle of handles) {
      const button = this.#shown.get(handle.label)?.button ?? this.#createButton(handle);
      this.#shown.set(handle.label, { handle, button });
    }
    this.#follow();
  }

  #createButton({ label, look }: Handle): HTMLButtonElement {
    const button = this.#layer.appendChild(document.createElement('button'));
    const current = () => this.#shown.get(label)?.handle;
    const start = () => current()?.start();
    const tap = () => current()?.onTap?.();
    Object.assign(button, { className: `handle ${look}`, title: label, ariaLabel: label });
    button.setAttribute('aria-describedby', 'handle-help');
    button.addEventListener('pointerdown', (event) => isMainPress(event) && followPress(event, start, tap));
    // A click that no pointer made is Enter or Space.
    button.addEventListener('click', ({ detail }) => detail === 0 && tap());
    followArrows(button, start);
    return button;
  }

  #follow(): void {
    for (const { handle, button } of this.#shown.values()) {
      const pixel = this.viewer.screen.pixelOf(handle.position());
      button.hidden = Number.isNaN(pixel.x);
      moveTo(button, pixel);
    }
  }
}
