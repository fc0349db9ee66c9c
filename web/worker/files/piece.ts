/** Joins two glTF files that Marrow wrote: a body, and a piece that is skinned to joints of the same names. */
import type { GltfParts } from './gltf.js';

type Item = Record<string, unknown>;
type Lists = Record<(typeof COPIED)[number] | 'nodes' | 'skins' | 'scenes', Item[] | undefined>;
type Json = Lists & { scene?: number; extensionsUsed?: string[]; extensionsRequired?: string[] };

const COPIED = ['bufferViews', 'accessors', 'images', 'samplers', 'textures', 'materials', 'meshes'] as const;

/** The list that a member of this name points into. A texture's `index` is the only one of its name. */
const POINTS_INTO: Record<string, (typeof COPIED)[number]> = {
  bufferView: 'bufferViews',
  indices: 'accessors',
  attributes: 'accessors',
  targets: 'accessors',
  inverseBindMatrices: 'accessors',
  source: 'images',
  sampler: 'samplers',
  index: 'textures',
  material: 'materials',
  mesh: 'meshes',
};

/** The value as it reads once the piece's lists follow the body's. */
function shifted(value: unknown, body: Json, list?: (typeof COPIED)[number]): unknown {
  if (typeof value === 'number') return value + (list ? (body[list]?.length ?? 0) : 0);
  if (Array.isArray(value)) return value.map((item) => shifted(item, body, list));
  if (typeof value !== 'object' || value === null) return value;
  const members = Object.entries(value)
    // The variants that it would point to are the body's.
    .filter(([key]) => key !== 'KHR_materials_variants')
    .map(([key, member]) => {
      // Attributes, such as POSITION, are in capitals.
      const into = Object.hasOwn(POINTS_INTO, key)
        ? POINTS_INTO[key]
        : /^[A-Z_]/.test(key)
          ? list
          : undefined;
      return [key, key === 'extras' ? member : shifted(member, body, into)];
    });
  return Object.fromEntries(members);
}

export function withPiece(bodyParts: GltfParts, pieceParts: GltfParts): GltfParts {
  const body: Json = JSON.parse(bodyParts.json);
  const piece: Json = JSON.parse(pieceParts.json);
  const [nodes = [], skins = []] = [body.nodes, body.skins];
  const { joints, inverseBindMatrices } = Object(piece.skins?.[0]) as Item & { joints: number[] };
  const own = skins.flatMap((skin) => skin.joints as number[]);
  const byName = new Map([...nodes.keys(), ...own.reverse()].map((node) => [nodes[node]?.name, node]));
  const skin = {
    ...(shifted({ inverseBindMatrices }, body) as Item),
    joints: joints.map((joint) => byName.get(piece.nodes?.[joint]?.name)),
  };
  const worn = (piece.nodes ?? [])
    .filter((node) => node.skin === 0)
    .map(({ name, mesh, weights, extras }) => ({
      ...(shifted({ mesh }, body) as Item),
      ...{ name: byName.has(name) ? `${name}_piece` : name, weights, extras, skin: skins.length },
    }));
  const joined: Json = { ...body, nodes: [...nodes, ...worn], skins: [...skins, skin] };
  for (const list of COPIED) {
    if (piece[list]) joined[list] = [...(body[list] ?? []), ...(shifted(piece[list], body) as Item[])];
  }
  for (const list of ['extensionsUsed', 'extensionsRequired'] as const) {
    if (piece[list]) joined[list] = [...new Set([...(body[list] ?? []), ...piece[list]])];
  }
  Object(joined.scenes?.[body.scene ?? 0]).nodes.push(...worn.map((_, at) => nodes.length + at));
  // The record of saved work is of the body's mesh alone.
  Reflect.deleteProperty(Object(skins[0]?.extras), 'marrow');
  return {
    json: JSON.stringify(joined),
    views: [...bodyParts.views, ...pieceParts.views],
    pictures: [...bodyParts.pictures, ...pieceParts.pictures],
    decoded: [],
  };
}
