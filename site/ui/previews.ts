import type { Clip, Rig } from 'marrow-rig';
import type { Motions } from '../actions/motions.ts';
import { prefersReducedMotion } from '../actions/player.ts';
import type { RigController } from '../actions/rig-controller.ts';
import { durationOf } from '../store/frames.ts';
import type { Motion } from '../store/work.ts';
import { Thumbnails } from '../view/thumbnail.ts';

/** Milliseconds of quiet before pictures are drawn again, so that a drag or a stroke does not wait for them. */
const QUIET = 400;

/** Draws each card of the shelf once it is in sight, and plays the one under the pointer. */
export class Previews {
  readonly #cards = new Map<
    HTMLCanvasElement,
    { motion: Motion; clip?: Clip; isSeen?: boolean; isDrawn?: boolean }
  >();
  readonly #observer: IntersectionObserver;
  #painter: { rig: Rig; thumbnails: Thumbnails } | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly controller: RigController,
    private readonly motions: Motions,
  ) {
    const { editor } = controller;
    this.#observer = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries)
        Object.assign(this.#cards.get(target as HTMLCanvasElement) ?? {}, { isSeen: isIntersecting });
      this.#schedule();
    });
    editor.shell.signal.addEventListener('abort', () => this.#observer.disconnect());
    editor.watch(['character'], () => {
      for (const canvas of this.#cards.keys()) canvas.getContext('2d')?.reset();
    });
    editor.watch(['rig', 'style'], () => {
      for (const card of this.#cards.values()) card.isDrawn = false;
      this.#schedule();
    });
  }

  show(canvas: HTMLCanvasElement, motion: Motion): void {
    const known = this.#cards.get(canvas);
    if (known?.motion === motion) return;
    this.#cards.set(canvas, { motion, isSeen: known?.isSeen });
    if (!known)
      canvas.parentElement?.addEventListener('pointerenter', () => this.#play(canvas, performance.now()));
    this.#observer.observe(canvas);
    this.#schedule();
  }

  forget(canvas: HTMLCanvasElement): void {
    this.#observer.unobserve(canvas);
    this.#cards.delete(canvas);
  }

  #schedule(delay = QUIET): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#drawNext(), delay);
  }

  #drawNext(): void {
    const { editor } = this.controller;
    const [canvas, card] = [...this.#cards].find(([, { isSeen, isDrawn }]) => isSeen && !isDrawn) ?? [];
    if (!canvas || !card || editor.shell.signal.aborted) return;
    card.isDrawn = true;
    this.controller.enqueue(async (character) => {
      const { rig } = editor.state;
      // A clip that does not suit this body says so when it is played.
      card.clip = await this.motions.clipOf(character, card.motion).catch(() => undefined);
      canvas.classList.toggle('unsuited', !card.clip);
      if (card.clip && this.#painter?.rig !== rig)
        this.#painter = { rig, thumbnails: new Thumbnails(rig, await character.mesh()) };
      this.#drawStill(canvas);
      this.#schedule(0);
    });
  }

  #drawStill(canvas: HTMLCanvasElement): void {
    const [clip, thumbnails] = [this.#cards.get(canvas)?.clip, this.#painter?.thumbnails];
    if (clip) thumbnails?.draw(canvas, clip, thumbnails.tellingTime(clip));
  }

  #play(canvas: HTMLCanvasElement, started: number): void {
    requestAnimationFrame((now) => {
      const clip = this.#cards.get(canvas)?.clip;
      if (!clip || prefersReducedMotion() || !canvas.parentElement?.matches(':hover'))
        return this.#drawStill(canvas);
      this.#painter?.thumbnails.draw(
        canvas,
        clip,
        (Math.max(now - started, 0) / 1000) % (durationOf(clip) || 1),
      );
      this.#play(canvas, started);
    });
  }
}
