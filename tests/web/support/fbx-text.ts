/** Writes ASCII FBX, in the ways that Maya and Mixamo do. */
import type { Vector } from 'marrow-rig';
import { bytesOf } from './figure.js';

const TICKS_PER_SECOND = 46_186_158_000;

export const listOf = (name: string, values: ArrayLike<number>) =>
  `${name}: *${values.length} { a: ${Array.from(values).join(',')} }`;

function propertiesOf(values: Record<string, number | Vector>): string {
  const rows = Object.entries(values).map(
    ([name, value]) => `P: "${name}", "${Array.isArray(value) ? 'Vector3D' : 'double'}", "", "A",${value}`,
  );
  return `Properties70: {\n${rows.join('\n')}\n}`;
}

export class FbxText {
  readonly #objects: string[] = [];
  readonly #links: string[] = [];

  /** The defaults are centimetres, with +Y up. */
  constructor(private readonly settings: Record<string, number> = {}) {}

  /** Returns its id. `label` is such as `Model::Hips`. */
  add(kind: string, label: string, subtype: string, body = '', parent?: number, property?: string): number {
    const id = 100 + this.#objects.length;
    this.#objects.push(`${kind}: ${id}, "${label}", "${subtype}" {\n${body}\n}`);
    if (parent !== undefined) this.link(id, parent, property);
    return id;
  }

  link(child: number, parent: number, property?: string): void {
    this.#links.push(property ? `C: "OP",${child},${parent}, "${property}"` : `C: "OO",${child},${parent}`);
  }

  addModel(
    name: string,
    subtype: string,
    parent: number,
    values: Record<string, number | Vector> = {},
  ): number {
    const id = this.add(
      'Model',
      `Model::${name}`,
      subtype,
      propertiesOf({ RotationActive: 1, ...values }),
      parent,
    );
    if (subtype === 'LimbNode')
      this.add('NodeAttribute', 'NodeAttribute::', subtype, 'TypeFlags: "Skeleton"', id);
    return id;
  }

  addGeometry(model: number, positions: ArrayLike<number>, faces: number[][]): number {
    const corners = faces.flatMap((face) =>
      face.map((vertex, at) => (at === face.length - 1 ? ~vertex : vertex)),
    );
    const body = `${listOf('Vertices', positions)}\n${listOf('PolygonVertexIndex', corners)}`;
    return this.add('Geometry', 'Geometry::', 'Mesh', body, model);
  }

  /** Returns its layer. */
  addTake(name: string): number {
    return this.add(
      'AnimationLayer',
      'AnimLayer::Base',
      '',
      '',
      this.add('AnimationStack', `AnimStack::${name}`, ''),
    );
  }

  /** One key a frame, at 30 a second. */
  addCurves(layer: number, model: number, property: string, keys: Vector[]): void {
    const node = this.add('AnimationCurveNode', 'AnimCurveNode::', '', '', layer);
    this.link(node, model, property);
    for (const [axis, name] of ['X', 'Y', 'Z'].entries()) {
      const rows = [
        listOf(
          'KeyTime',
          keys.map((_, frame) => (frame * TICKS_PER_SECOND) / 30),
        ),
        listOf(
          'KeyValueFloat',
          keys.map((key) => Number(key[axis])),
        ),
        listOf('KeyAttrFlags', [4]),
        listOf('KeyAttrDataFloat', [0, 0, 0, 0]),
        listOf('KeyAttrRefCount', [keys.length]),
      ];
      this.add('AnimationCurve', 'AnimCurve::', '', rows.join('\n'), node, `d|${name}`);
    }
  }

  get bytes(): Uint8Array {
    const axes = { UpAxis: 1, UpAxisSign: 1, FrontAxis: 2, FrontAxisSign: 1, CoordAxis: 0, CoordAxisSign: 1 };
    return bytesOf(`; FBX 7.4.0 project file
FBXHeaderExtension: {\nFBXVersion: 7400\n}
GlobalSettings: {\n${propertiesOf({ ...axes, UnitScaleFactor: 1, ...this.settings })}\n}
Objects: {\n${this.#objects.join('\n')}\n}
Connections: {\n${this.#links.join('\n')}\n}
`);
  }
}
