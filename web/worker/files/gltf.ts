import { checkSize, damaged } from '../../api/errors.js';
import type { Picture } from '../../core/marrow.js';
import type { DecodedAccessor, DracoLoader } from './draco.js';
import { type Gltf, isCount, itemAt, listOf, parseGltf, type Range } from './gltf-json.js';
import { decodeMeshopt, unpackedSizeOf } from './meshopt.js';
import type { SideFiles } from './side-files.js';

/** A glTF file with its buffers resolved and decompressed: GltfParts in wasm/gltf/read.h. */
export interface GltfParts {
  json: string;
  views: Uint8Array[];
  pictures: (Picture | undefined)[];
  decoded: DecodedAccessor[];
}

async function readViews(
  json: Gltf,
  binary: Uint8Array | undefined,
  files: SideFiles,
): Promise<Uint8Array[]> {
  // Loaded on demand: meshopt's fallback buffer need not exist.
  const buffers = listOf(json.buffers, 'buffers').map(({ uri }, index) => {
    let bytes = index === 0 && typeof uri !== 'string' ? binary : undefined;
    return () => (bytes ??= typeof uri === 'string' ? files.buffer(uri) : undefined);
  });
  function slice({ buffer, byteOffset = 0, byteLength }: Range): Uint8Array {
    const bytes = itemAt(buffers, buffer, 'buffer')();
    if (!bytes) throw damaged(`buffer ${buffer} has no data`);
    if (isCount(byteOffset) && isCount(byteLength) && byteOffset + byteLength <= bytes.length) {
      return bytes.subarray(byteOffset, byteOffset + byteLength);
    }
    throw damaged(`buffer ${buffer} is cut short, or a view reaches past its end`);
  }

  const stated = listOf(json.bufferViews, 'buffer views').map((view) => {
    const meshopt = view.extensions?.KHR_meshopt_compression ?? view.extensions?.EXT_meshopt_compression;
    const stored = slice(meshopt ?? view);
    return { meshopt, stored, size: Math.max(stored.length, meshopt ? unpackedSizeOf(meshopt) : 0) };
  });
  checkSize(
    stated.reduce((total, { size }) => total + size, 0),
    'Unpacked, it',
  );
  const views: Uint8Array[] = [];
  for (const { meshopt, stored } of stated)
    views.push(meshopt ? await decodeMeshopt(meshopt, stored) : stored);
  return views;
}

/** Embedded data is already decoded, and would only fill the core's memory. */
function withoutDataUris(text: string, json: Gltf): string {
  const embedded = new Set([...(json.buffers ?? []), ...(json.images ?? [])].map(({ uri }) => uri));
  return text.replace(/"uri"\s*:\s*"(data:[^"]*)"/g, (whole, uri) =>
    embedded.has(uri) ? '"uri":""' : whole,
  );
}

export async function readGltf(
  bytes: Uint8Array,
  files: SideFiles,
  loadDraco: DracoLoader,
): Promise<GltfParts> {
  const { text, json, binary } = parseGltf(bytes);
  const views = await readViews(json, binary, files);
  const consumed = new Set<number | undefined>();

  const pictures = listOf(json.images, 'images').map(({ uri, bufferView = -1, mimeType }) => {
    consumed.add(bufferView);
    const source =
      typeof uri === 'string' ? uri : (isCount(bufferView) && views[bufferView]) || new Uint8Array();
    return files.image(source, typeof mimeType === 'string' ? mimeType : undefined);
  });

  const decoded: DecodedAccessor[] = [];
  let total = 0;
  const spend = (size: number) => {
    total += size;
    checkSize(total, 'Unpacked, it');
  };
  for (const [mesh, { primitives }] of listOf(json.meshes, 'meshes').entries()) {
    for (const [index, primitive] of listOf(primitives, 'primitives').entries()) {
      const draco = primitive.extensions?.KHR_draco_mesh_compression;
      if (!draco) continue;
      consumed.add(draco.bufferView);
      const { decodeDraco } = await import('./draco.js');
      const parts = await decodeDraco(
        itemAt(views, draco.bufferView, 'buffer view'),
        primitive,
        json,
        loadDraco,
        spend,
      );
      for (const part of parts) decoded.push({ ...part, mesh, primitive: index });
    }
  }

  for (const accessor of listOf(json.accessors, 'accessors')) consumed.delete(accessor.bufferView);
  const needed = views.map((view, index) => (consumed.has(index) ? new Uint8Array() : view));
  return { json: withoutDataUris(text, json), views: needed, pictures, decoded };
}
