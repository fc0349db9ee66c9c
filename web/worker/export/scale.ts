import type { Pixels } from '../../api/types/calls.js';

/** Each new pixel is the mean of the area that it covers. Takes and gives RGBA at eight bits. */
export function scaleDown({ width, height, data }: Pixels, longest: number): Pixels {
  const sideOf = (side: number) => Math.max(1, Math.round((side * longest) / Math.max(width, height)));
  const [across, down] = [sideOf(width), sideOf(height)];
  const sums = new Float32Array(4 * across * down);
  /** The new pixel that an old one starts in, and how much of that it covers. The rest lies in the next. */
  function coverOf(old: number, scale: number): [first: number, share: number] {
    const first = Math.floor(old * scale);
    return [first, Math.min(scale, first + 1 - old * scale)];
  }
  const [scaleX, scaleY] = [across / width, down / height];
  const columns = Array.from({ length: width }, (_, x) => coverOf(x, scaleX));
  const row = new Float32Array(4 * across);
  function add(to: Float32Array, at: number, amount: number): void {
    if (at < to.length) to[at] = (to[at] as number) + amount;
  }
  for (let y = 0; y < height; y++) {
    row.fill(0);
    for (const [x, [first, share]] of columns.entries()) {
      for (let channel = 0; channel < 4; channel++) {
        const value = data[4 * (y * width + x) + channel] as number;
        add(row, 4 * first + channel, share * value);
        add(row, 4 * first + 4 + channel, (scaleX - share) * value);
      }
    }
    const [first, share] = coverOf(y, scaleY);
    for (let at = 0; at < row.length; at++) {
      add(sums, first * row.length + at, share * (row[at] as number));
      add(sums, (first + 1) * row.length + at, (scaleY - share) * (row[at] as number));
    }
  }
  return { width: across, height: down, data: new Uint8Array(new Uint8ClampedArray(sums).buffer) };
}
