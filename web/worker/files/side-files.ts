import { damaged, RigError } from '../../api/errors.js';
import { extensionOf } from '../../api/file-types.js';
import { type Notice, notice } from '../../api/notices.js';
import type { HostFiles, Picture } from '../../core/marrow.js';
import { asUtf8, decodeDataUri, headOf, readEntry } from './bytes.js';
import { LFS_POINTER } from './detect.js';
import { directoryOf, type Entry, type Folder, isAbsolute, isUrl, normalise } from './folder.js';
import { IMAGE_TYPES, imageTypeOf } from './images.js';
import type { MapConverter, MapRecipe } from './material-maps.js';
import { findNamed } from './search.js';

// The rest need an extension that only a glTF source can already carry.
const PLAIN_TYPES = ['image/png', 'image/jpeg', 'image/webp'];
const MAX_NOTICES = 100;

const isLfsPointer = (bytes: Uint8Array) => headOf(bytes, LFS_POINTER.length) === LFS_POINTER;
const isDataUri = (name: string) => name.startsWith('data:');

/** The files that one model names, and the notices of those that cannot be had. */
export class SideFiles implements HostFiles {
  /** By id. Their bytes stay out of WASM memory. */
  readonly pictures: Uint8Array[] = [];
  /** By their JSON, so that none is repeated. */
  readonly #notices = new Map<string, Notice>();
  readonly #byPath = new Map<string, Picture | undefined>();
  // A model may name one file any number of times, and in many spellings.
  readonly #buffers = new Map<string, Uint8Array>();
  readonly #libraries = new Set<string>();
  readonly #derived = new Map<string, Picture | undefined>();
  readonly #embedded = new Map<string, Entry>();

  constructor(
    private readonly folder: Folder,
    private readonly modelPath: string,
    private readonly converter?: MapConverter,
  ) {}

  get notices(): Notice[] {
    return [...this.#notices.values()];
  }

  warn(given: Notice): void {
    const kept = this.#notices.size < MAX_NOTICES ? given : notice('TOO_MANY_SIDE_FILES');
    this.#notices.set(JSON.stringify(kept), kept);
  }

  /** A glTF buffer, without which there is no model. */
  buffer(uri: string): Uint8Array {
    if (isDataUri(uri)) {
      const bytes = decodeDataUri(uri);
      if (!bytes) throw damaged('an embedded buffer is not valid base64');
      return bytes;
    }
    const entry = this.#find(uri, this.modelPath, 'buffer');
    const bytes = this.#buffers.get(entry.path) ?? this.#read(entry, 'buffer');
    this.#buffers.set(entry.path, bytes);
    return bytes;
  }

  /** An MTL file. It is empty once it has been given. */
  library(name: string, required: boolean): Uint8Array | undefined {
    if (!required && !findNamed(this.folder, name, this.modelPath)) return undefined;
    return this.#orWarn(() => {
      const entry = this.#find(name, this.modelPath, 'material file');
      if (this.#libraries.has(entry.path)) return new Uint8Array();
      this.#libraries.add(entry.path);
      return asUtf8(this.#read(entry, 'material file'));
    });
  }

  /** A file that an FBX holds, which then wins over any other of that name. */
  embed(name: string, bytes: Uint8Array): void {
    this.#embedded.set(name, { path: `embedded ${name}`, size: bytes.length, read: () => bytes });
  }

  /** A texture of an OBJ's library, or of a PLY or an FBX when `library` is empty. */
  picture(name: string, library: string): Picture | undefined {
    const from = (library && findNamed(this.folder, library, this.modelPath)?.path) || this.modelPath;
    return this.#pictureAt(name, from, PLAIN_TYPES);
  }

  /** One of glTF's maps, from the pictures with these ids. */
  derive(recipe: MapRecipe, first?: number, second?: number): Picture | undefined {
    const key = `${recipe} ${first} ${second}`;
    if (!this.#derived.has(key)) {
      const bytes = this.converter?.derive(recipe, this.pictures[first ?? -1], this.pictures[second ?? -1]);
      this.#derived.set(key, bytes && this.#keep(bytes, imageTypeOf(bytes) as string));
    }
    return this.#derived.get(key);
  }

  /** A glTF image, by its URI or its bytes. Bytes inside the file are kept whatever they hold. */
  image(source: string | Uint8Array, declaredType?: string): Picture | undefined {
    if (typeof source === 'string' && !isDataUri(source))
      return this.#pictureAt(source, this.modelPath, IMAGE_TYPES);
    const bytes = typeof source === 'string' ? decodeDataUri(source) : source;
    const uriType = typeof source === 'string' ? /^data:(image\/[^;,]+)/.exec(source)?.[1] : undefined;
    const type = bytes?.length ? (imageTypeOf(bytes) ?? declaredType ?? uriType) : undefined;
    if (bytes && type) return this.#keep(bytes, type);
    this.warn(notice('TEXTURE_DAMAGED'));
    return undefined;
  }

  #pictureAt(name: string, from: string, types: string[]): Picture | undefined {
    return this.#orWarn(() => {
      const entry = this.#find(name, from, 'texture');
      if (this.#byPath.has(entry.path)) return this.#byPath.get(entry.path);
      this.#byPath.set(entry.path, undefined);
      const stored = this.#read(entry, 'texture');
      // A TGA has no signature.
      const bytes = (extensionOf(entry.path) === 'tga' && this.converter?.fromTga(stored)) || stored;
      const type = imageTypeOf(bytes) ?? '';
      if (!types.includes(type)) {
        throw new RigError('UNSUPPORTED_FORMAT', notice('TEXTURE_FORMAT', { file: name }));
      }
      this.#byPath.set(entry.path, this.#keep(bytes, type));
      return this.#byPath.get(entry.path);
    });
  }

  #keep(bytes: Uint8Array, mimeType: string): Picture {
    return { id: this.pictures.push(bytes) - 1, size: bytes.length, mimeType };
  }

  #find(name: string, from: string, role: string): Entry {
    const entry = this.#embedded.get(name) ?? findNamed(this.folder, name, from);
    if (entry) return entry;
    const outside = isAbsolute(name) || normalise(directoryOf(from) + name).startsWith('../');
    const reason = isUrl(name) ? 'url' : outside ? 'outside' : 'absent';
    throw new RigError('MISSING_FILE', notice('SIDE_FILE_MISSING', { role, file: name, reason }));
  }

  #read(entry: Entry, role: string): Uint8Array {
    const bytes = readEntry(entry, `Its ${role} "${entry.path}"`);
    if (isLfsPointer(bytes))
      throw new RigError('MISSING_FILE', notice('SIDE_FILE_LFS_POINTER', { role, file: entry.path }));
    return bytes;
  }

  #orWarn<Result>(action: () => Result): Result | undefined {
    try {
      return action();
    } catch (error) {
      if (!(error instanceof RigError)) throw error;
      const { detail } = error;
      this.warn(
        typeof detail === 'string' ? notice('SIDE_FILE_UNREADABLE', { cause: detail }) : (detail as Notice),
      );
      return undefined;
    }
  }
}
