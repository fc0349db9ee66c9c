/** In FBX a map replaces a factor, and each channel has a map of its own. */
import type { Pixels } from '../../api/types/calls.js';
import type { MapBake } from '../../core/marrow.js';
import { ALPHA } from '../files/images.js';

// IEC 61966-2-1.
const toLinear = (value: number) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
const toSrgb = (value: number) => (value <= 0.0031308 ? 12.92 * value : 1.055 * value ** (1 / 2.4) - 0.055);

/** What each of a channel's 256 values becomes. */
const tableOf = (change: (value: number) => number) =>
  Uint8ClampedArray.from({ length: 256 }, (_, value) => 255 * change(value / 255));

/** Takes RGBA at eight bits. Gives a grey picture for a bake of one channel. */
export function bake({ width, height, data }: Pixels, { channel, factor, seeksAlpha }: MapBake): Pixels {
  const channels = channel === undefined ? [0, 1, 2, ALPHA].slice(0, seeksAlpha ? 4 : 3) : [channel];
  const baked = new Uint8Array(channels.length * width * height);
  for (const [target, source] of channels.entries()) {
    const gain = factor[target] ?? 1;
    const isColour = channel === undefined && source !== ALPHA;
    const table = tableOf((value) => (isColour ? toSrgb(gain * toLinear(value)) : gain * value));
    for (let pixel = 0; pixel < width * height; pixel++)
      baked[channels.length * pixel + target] = table[data[4 * pixel + source] ?? 0] ?? 0;
  }
  return { width, height, data: baked };
}
