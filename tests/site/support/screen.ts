import type { Locator } from '@playwright/test';

export type Colour = (red: number, green: number, blue: number) => boolean;

export interface Pixel {
  x: number;
  y: number;
}

/** Where a colour shows on the canvas, from its top left, with the controls that float over it hidden. */
export async function pixelsOf(canvas: Locator, colour: Colour): Promise<Pixel[]> {
  // Not by the screenshot's own `style`, which the page's policy refuses.
  const showFloating = (visibility: string) =>
    canvas
      .page()
      .locator('.viewport > :not(canvas), .notices')
      .evaluateAll((parts, visibility) => {
        for (const { style } of parts) style.visibility = visibility;
      }, visibility);
  await showFloating('hidden');
  const png = await canvas.screenshot();
  await showFloating('');
  const { width, rgba } = await canvas.evaluate(async (_, bytes) => {
    const image = await createImageBitmap(new Blob([bytes]));
    const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
    context?.drawImage(image, 0, 0);
    return { width: image.width, rgba: context?.getImageData(0, 0, image.width, image.height).data ?? [] };
  }, new Uint8Array(png));

  const pixels: Pixel[] = [];
  for (let at = 0; 4 * at < rgba.length; at++) {
    const [red = 0, green = 0, blue = 0] = rgba.slice(4 * at, 4 * at + 3);
    if (colour(red, green, blue)) pixels.push({ x: at % width, y: Math.floor(at / width) });
  }
  return pixels;
}

/** The share of `after` that lies outside `before`. */
export function movedShare(before: Pixel[], after: Pixel[]): number {
  const key = ({ x, y }: Pixel) => `${x} ${y}`;
  const covered = new Set(before.map(key));
  return after.filter((pixel) => !covered.has(key(pixel))).length / after.length;
}

/** One of the pixels, from half-way down. */
export function middleOf(pixels: Pixel[]): Pixel {
  const middle = pixels[pixels.length >> 1];
  if (!middle) throw new Error('That colour is not on the screen.');
  return middle;
}
