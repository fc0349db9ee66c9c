import { damaged, messageOf } from '../../api/errors.js';
import { isCount, type Meshopt } from './gltf-json.js';

const STRIDES_BY_FILTER = new Map([
  ['OCTAHEDRAL', [4, 8]],
  ['QUATERNION', [8]],
  ['COLOR', [4, 8]],
]);

/** The decoder takes the extension's rules on trust, and would write beyond its arrays without them. */
function isAllowed({ count, byteStride, mode, filter = 'NONE' }: Meshopt): boolean {
  if (!isCount(count) || !isCount(byteStride)) return false;
  if (mode === 'ATTRIBUTES') {
    const suitsFilter =
      filter === 'NONE' || filter === 'EXPONENTIAL' || STRIDES_BY_FILTER.get(filter)?.includes(byteStride);
    return byteStride > 0 && byteStride <= 256 && byteStride % 4 === 0 && suitsFilter === true;
  }
  const isWhole = mode === 'INDICES' || (mode === 'TRIANGLES' && count % 3 === 0);
  return isWhole && (byteStride === 2 || byteStride === 4) && filter === 'NONE';
}

/** Throws for a view that must not be decoded. */
export function unpackedSizeOf(view: Meshopt): number {
  if (!isAllowed(view)) throw damaged('a meshopt view has no size, or one that its mode does not allow');
  return view.count * view.byteStride;
}

export async function decodeMeshopt(view: Meshopt, source: Uint8Array): Promise<Uint8Array> {
  const target = new Uint8Array(unpackedSizeOf(view));
  const { MeshoptDecoder } = await import('meshoptimizer/decoder');
  await MeshoptDecoder.ready;
  try {
    MeshoptDecoder.decodeGltfBuffer(target, view.count, view.byteStride, source, view.mode, view.filter);
    return target;
  } catch (error) {
    throw damaged(`its meshopt data cannot be decoded (${messageOf(error)})`);
  }
}
