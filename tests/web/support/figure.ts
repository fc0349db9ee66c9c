type Triple = [number, number, number];

// Trunk, head, arms and legs, each by its centre and half sizes.
const BOXES: [Triple, Triple][] = [
  [
    [0, 1.2, 0],
    [0.2, 0.35, 0.12],
  ],
  [
    [0, 1.65, 0],
    [0.1, 0.15, 0.1],
  ],
  [
    [0.5, 1.45, 0],
    [0.35, 0.05, 0.05],
  ],
  [
    [-0.5, 1.45, 0],
    [0.35, 0.05, 0.05],
  ],
  [
    [0.13, 0.45, 0],
    [0.07, 0.45, 0.07],
  ],
  [
    [-0.13, 0.45, 0],
    [0.07, 0.45, 0.07],
  ],
];
const BOX_FACES = [
  0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3,
];
const CORNERS = [-1, 1].flatMap((x) => [-1, 1].flatMap((y) => [-1, 1].map((z) => [x, y, z])));

/** A person of six boxes, standing on the origin in a T-pose. */
export const FIGURE = {
  positions: Float32Array.from(
    BOXES.flatMap(([centre, half]) =>
      CORNERS.flatMap((corner) => centre.map((at, axis) => at + Number(corner[axis]) * Number(half[axis]))),
    ),
  ),
  normals: Float32Array.from(BOXES.flatMap(() => CORNERS.flat().map((sign) => sign / Math.sqrt(3)))),
  indices: Uint16Array.from(BOXES.flatMap((_, box) => BOX_FACES.map((corner) => 8 * box + corner))),
};

export const VERTEX_COUNT = FIGURE.positions.length / 3;

export function rowsOf(numbers: ArrayLike<number>, width = 3): number[][] {
  const all = Array.from(numbers);
  return Array.from({ length: all.length / width }, (_, row) => all.slice(row * width, (row + 1) * width));
}

export const bytesOf = (text: string) => new TextEncoder().encode(text);

export function figureObj(header = ''): Uint8Array {
  const vertices = rowsOf(FIGURE.positions).map((xyz) => `v ${xyz.join(' ')}`);
  const faces = rowsOf(FIGURE.indices).map((face) => `f ${face.map((index) => `${index + 1}/1`).join(' ')}`);
  return bytesOf([header, ...vertices, 'vt 0.5 0.5', ...faces, ''].join('\n'));
}

/** One pixel. */
export const PNG = Uint8Array.from(
  Buffer.from(
    'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==',
    'base64',
  ),
);
