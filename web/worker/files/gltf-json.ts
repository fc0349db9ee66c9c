/** The little of glTF that web/ reads. The core gets the JSON as text, so nothing here can alter it. */
import { damaged, messageOf, RigError } from '../../api/errors.js';
import { checkJsonPieces, checkTextSize, MAX_JSON_PIECES } from '../../api/limits.js';
import { decodeText } from '../../api/text.js';
import { headOf, wordsOf } from './bytes.js';

export interface Range {
  buffer: number;
  byteOffset?: number;
  byteLength: number;
}

export interface Meshopt extends Range {
  byteStride: number;
  count: number;
  mode: string;
  filter?: string;
}

export interface View extends Range {
  extensions?: { EXT_meshopt_compression?: Meshopt; KHR_meshopt_compression?: Meshopt };
}

export interface Accessor {
  bufferView?: number;
  componentType: number;
  type: string;
}

export interface Primitive {
  attributes?: Record<string, number>;
  extensions?: { KHR_draco_mesh_compression?: { bufferView: number; attributes?: Record<string, number> } };
}

export interface Gltf {
  asset?: { version?: unknown };
  buffers?: { uri?: unknown }[];
  bufferViews?: View[];
  accessors?: Accessor[];
  images?: { uri?: unknown; bufferView?: number; mimeType?: unknown }[];
  meshes?: { primitives?: Primitive[] }[];
}

export const isCount = (value: number) => Number.isSafeInteger(value) && value >= 0;

/** A list that may be absent, checked to hold objects. */
export function listOf<Item>(list: Item[] | undefined, what: string): Item[] {
  const items = list ?? [];
  if (Array.isArray(items) && items.every((item) => typeof item === 'object' && item !== null)) return items;
  throw damaged(`its ${what} are not a list of objects`);
}

export function itemAt<Item>(list: Item[] | undefined, index: number, what: string): Item {
  if (typeof index !== 'number') throw damaged(`it refers to some ${what} without its number`);
  const item = list?.[index];
  if (item) return item;
  throw damaged(`it refers to ${what} ${index}, which does not exist`);
}

const versionOne = () =>
  new RigError('UNSUPPORTED_FORMAT', 'It is not glTF 2.0. Export it again as glTF 2.0.');

function splitGlb(bytes: Uint8Array): { text: Uint8Array; binary?: Uint8Array } {
  if (bytes.length < 20) throw damaged('it is cut short');
  const words = wordsOf(bytes);
  if (words.getUint32(4, true) !== 2) throw versionOne();
  const length = words.getUint32(8, true);
  if (length > bytes.length) throw damaged(`it is cut short, at ${bytes.length} of ${length} bytes`);
  const chunks = new Map<string, Uint8Array>();
  for (let at = 12; at + 8 <= bytes.length && chunks.size < 16 && !chunks.has('BIN\0'); ) {
    const end = at + 8 + words.getUint32(at, true);
    chunks.set(headOf(bytes.subarray(at + 4), 4), bytes.subarray(at + 8, end));
    at = end;
  }
  const text = chunks.get('JSON');
  if (!text) throw damaged('it has no JSON chunk');
  return { text, binary: chunks.get('BIN\0') };
}

/** The names and values in JSON, by the marks between them. */
function countPieces(json: Uint8Array): number {
  const [quote, backslash, comma, colon, bracket, brace] = new TextEncoder().encode('"\\,:[{');
  let [pieces, isQuoted] = [0, false];
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === backslash) at++;
    else if (byte === quote) isQuoted = !isQuoted;
    else if (!isQuoted && (byte === comma || byte === colon || byte === bracket || byte === brace)) pieces++;
  }
  return pieces;
}

function parse(text: string): Gltf {
  try {
    return Object(JSON.parse(text));
  } catch (error) {
    throw damaged(`its JSON cannot be read (${messageOf(error)})`);
  }
}

export function parseGltf(bytes: Uint8Array): { text: string; json: Gltf; binary?: Uint8Array } {
  const { text: encoded, binary } = headOf(bytes, 4) === 'glTF' ? splitGlb(bytes) : { text: bytes };
  // Some writers pad the JSON with NUL.
  let end = encoded.length;
  while (encoded[end - 1] === 0) end--;
  checkTextSize(end);
  if (end > MAX_JSON_PIECES) checkJsonPieces(countPieces(encoded));
  const text = decodeText(encoded.subarray(0, end));
  const json = parse(text);
  if (!json.asset)
    throw new RigError('UNSUPPORTED_FORMAT', 'It is JSON but not glTF. Export the model as glTF 2.0.');
  const { version } = json.asset;
  if (typeof version === 'object' || !/^2(\.|$)/.test(String(version))) throw versionOne();
  return { text, json, binary };
}
