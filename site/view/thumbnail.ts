/** Small pictures of the user's own character in a clip. They are points of clay, and need no WebGL. */
import { type Character, type Clip, findScenery, poseAt, type Rig } from 'marrow-rig';
import { Box3, Matrix3, Matrix4, Quaternion, Triangle, Vector3 } from 'three';
import { durationOf, entryOf, IDENTITY } from '../store/frames.ts';

const POINTS = 5000;
const MARGIN = 0.8;
const MOMENTS = 12;
const PORTRAIT = 96;
const VIEW = new Matrix4().makeRotationX(0.18).multiply(new Matrix4().makeRotationY(-0.85));
const LIGHT = new Vector3(0.3, 0.55, 0.78).normalize();

interface Point {
  position: Vector3;
  normal: Vector3;
  /** Whose weights it takes. */
  vertex: number;
}

/** By area. Splats have no triangles, so their centres stand for them. */
function scatter(positions: Float32Array, indices: Uint32Array, count = POINTS): Point[] {
  const at = (vertex = 0) => new Vector3().fromArray(positions, 3 * vertex);
  if (indices.length === 0) {
    return Array.from({ length: count }, (_, index) => {
      const vertex = Math.floor((index * positions.length) / 3 / count);
      return { position: at(vertex), normal: LIGHT, vertex };
    });
  }
  const stride = 3 * Math.ceil(indices.length / 3 / (8 * count));
  const faces = Array.from({ length: Math.floor(indices.length / stride) }, (_, face) => {
    const corners = indices.subarray(face * stride, face * stride + 3);
    return { corners, triangle: new Triangle(at(corners[0]), at(corners[1]), at(corners[2])) };
  });
  const share = faces.reduce((sum, { triangle }) => sum + triangle.getArea(), 0) / count;
  const points: Point[] = [];
  let passed = 0;
  for (const { corners, triangle } of faces) {
    passed += triangle.getArea();
    while (share > 0 && points.length * share < passed) {
      // Roberts's R2 sequence, folded into the triangle.
      const [u = 0, v = 0] = [0.7548777, 0.5698403].map((step) => (points.length * step) % 1);
      const shares = u + v > 1 ? [u + v - 1, 1 - u, 1 - v] : [1 - u - v, u, v];
      const position = [triangle.a, triangle.b, triangle.c].reduce(
        (sum, corner, index) => sum.addScaledVector(corner, Number(shares[index])),
        new Vector3(),
      );
      points.push({
        position,
        normal: triangle.getNormal(new Vector3()),
        vertex: Number(corners[shares.indexOf(Math.max(...shares))]),
      });
    }
  }
  return points;
}

function sizeOf(places: Vector3[]): number {
  const { x, y } = new Box3().setFromPoints(places).getSize(new Vector3());
  return Math.max(x, y);
}

/** The points are in the picture's axes, where `size` nearly fills it. */
function paint(canvas: HTMLCanvasElement, points: { at: Vector3; light: number }[], size: number): void {
  const middle = new Box3().setFromPoints(points.map(({ at }) => at)).getCenter(new Vector3());
  const side = canvas.width;
  const scale = (MARGIN * side) / size;
  const image = new ImageData(side, side);
  for (const { at, light } of points.sort((one, other) => one.at.z - other.at.z)) {
    const [x, y] = [
      Math.floor(side / 2 + scale * (at.x - middle.x)),
      Math.floor(side / 2 - scale * (at.y - middle.y)),
    ];
    if (!(x >= 0 && y >= 0 && x < side - 1 && y < side - 1)) continue;
    const shade = 95 + 150 * light;
    for (const pixel of [0, 1, side, side + 1])
      image.data.set([shade, 0.96 * shade, 0.9 * shade, 255], 4 * (y * side + x + pixel));
  }
  canvas.getContext('2d')?.putImageData(image, 0, 0);
}

type Mesh = Awaited<ReturnType<Character['mesh']>>;

/** A model that has no rig yet, as its file stands. */
export function drawMesh(canvas: HTMLCanvasElement, { positions, indices }: Mesh): void {
  const points = scatter(positions, indices, canvas.width ** 2 / 2).map(({ position, normal }) => ({
    at: position.applyMatrix4(VIEW),
    light: Math.abs(normal.clone().transformDirection(VIEW).dot(LIGHT)),
  }));
  paint(canvas, points, sizeOf(points.map(({ at }) => at)));
}

export class Thumbnails {
  readonly #points: Point[];
  readonly #view: Matrix4;
  readonly #size: number;

  constructor(
    private readonly rig: Rig,
    { positions, indices }: Mesh,
  ) {
    const scenery = findScenery(rig.joints);
    this.#points = scatter(positions, indices).filter(
      ({ vertex }) => rig.skinIndices[vertex * rig.influences] !== scenery,
    );
    this.#view = new Matrix4()
      .setFromMatrix3(new Matrix3().fromArray(rig.basis.stance).transpose())
      .premultiply(VIEW);
    this.#size = sizeOf(this.#points.map(({ position }) => position.clone().applyMatrix4(this.#view)));
  }

  /** The time at which the joints are furthest from where they start. */
  tellingTime(clip: Clip): number {
    const placesAt = (time: number) => {
      const matrices = this.#matricesAt(clip, time);
      return this.rig.joints.map(({ position }, joint) =>
        new Vector3(...position).applyMatrix4(matrices[joint] ?? this.#view),
      );
    };
    const start = placesAt(0);
    const times = Array.from({ length: MOMENTS }, (_, step) => (durationOf(clip) * step) / MOMENTS);
    const gaps = times.map((time) =>
      placesAt(time).reduce((sum, place, joint) => sum + place.distanceTo(start[joint] ?? place), 0),
    );
    return times[gaps.indexOf(Math.max(...gaps))] ?? 0;
  }

  draw(canvas: HTMLCanvasElement, clip: Clip, time: number): void {
    const { influences, skinIndices, skinWeights } = this.rig;
    const matrices = this.#matricesAt(clip, time);
    const part = new Vector3();
    const posed = this.#points.map(({ position, normal, vertex }) => {
      const [at, first] = [new Vector3(), vertex * influences];
      const matrixOf = (slot: number) => matrices[Number(skinIndices[slot])] ?? this.#view;
      for (let slot = first; slot < first + influences; slot++)
        at.addScaledVector(part.copy(position).applyMatrix4(matrixOf(slot)), Number(skinWeights[slot]));
      return { at, light: Math.abs(part.copy(normal).transformDirection(matrixOf(first)).dot(LIGHT)) };
    });
    paint(canvas, posed, this.#size);
  }

  /** Each joint's, from the bind pose to the picture's axes. The root's travel is left out. */
  #matricesAt(clip: Clip, time: number): Matrix4[] {
    const { rotations, shifts } = poseAt(clip, time);
    const matrices: Matrix4[] = [];
    for (const { name, parent, position, rotation } of this.rig.joints) {
      const [axes, pivot] = [new Quaternion(...rotation), new Vector3(...position)];
      const turn = axes
        .clone()
        .multiply(new Quaternion(...(entryOf(rotations, name) ?? IDENTITY)))
        .multiply(axes.clone().invert());
      const slide = new Vector3(...(entryOf(shifts, name) ?? [0, 0, 0])).applyQuaternion(axes);
      const own = new Matrix4()
        .makeRotationFromQuaternion(turn)
        .setPosition(slide.add(pivot).sub(pivot.applyQuaternion(turn)));
      matrices.push(own.premultiply(matrices[parent] ?? this.#view));
    }
    return matrices;
  }
}

/** The character in its bind pose. */
export function drawPortrait(rig: Rig, mesh: Mesh): ImageData | undefined {
  const canvas = Object.assign(document.createElement('canvas'), { width: PORTRAIT, height: PORTRAIT });
  new Thumbnails(rig, mesh).draw(
    canvas,
    { name: '', times: Float32Array.of(0), rotations: {}, loops: false },
    0,
  );
  return canvas.getContext('2d')?.getImageData(0, 0, PORTRAIT, PORTRAIT);
}
