/** Tells from their names what dropped files are for. The library goes by their content. */
import type { NamedFile } from 'marrow-rig';

const MODEL = /\.(glb|gltf|fbx|vrm|obj|stl|ply)$/i;
const VIDEO = /\.(mp4|m4v|mov|webm|mkv)$/i;
const byNumber = new Intl.Collator('en', { numeric: true }).compare;

/** What shows how a model moves. With neither, it is the model's own animation. */
export interface Evidence {
  /** Each is a model with the side files. */
  poses?: NamedFile[][];
  videos?: NamedFile[];
}

const isHidden = ({ name }: NamedFile) => /(^|\/)\./.test(name);

export const isVideo = (name: string) => VIDEO.test(name);

export const withoutVideoEnding = (name: string) => name.replace(VIDEO, '') || name;

export function videosIn(files: NamedFile[]): NamedFile[] {
  return files.filter((file) => VIDEO.test(file.name) && !isHidden(file));
}

/** Each model with the side files, in the order of their numbers. */
export function posesIn(files: NamedFile[]): NamedFile[][] {
  const sides = files.filter(({ name }) => !MODEL.test(name) && !VIDEO.test(name));
  const models = files.filter((file) => MODEL.test(file.name) && !isHidden(file));
  return models.sort((a, b) => byNumber(a.name, b.name)).map((model) => [model, ...sides]);
}

/** Models whose names differ only by a number are a sequence. A model beside videos is their subject. */
export function sortDrop(files: NamedFile[]): { model: NamedFile[]; evidence?: Evidence } {
  const [first = [], ...poses] = posesIn(files);
  const patterns = new Set([first, ...poses].map(([model]) => model?.name.replace(/\d+/g, '#')));
  if (poses.length > 0 && patterns.size === 1) return { model: first, evidence: { poses } };
  const videos = videosIn(files);
  const model = files.filter((file) => !videos.includes(file));
  // A folder may hold a turntable that was never meant as evidence.
  const areLoose = videos.length > 0 && videos.every(({ name }) => !name.includes('/'));
  return { model, evidence: areLoose ? { videos } : undefined };
}

/** Whether a GLB or glTF among the files animates its morph targets. */
export async function hasMorphAnimation(files: NamedFile[]): Promise<boolean> {
  const model = files.find(({ name }) => /\.(glb|gltf)$/i.test(name));
  if (!model) return false;
  const blob = new Blob([model.data as BlobPart]);
  // In a GLB the JSON starts at byte 20, and its length is at byte 12.
  const header = new DataView(await blob.slice(0, 20).arrayBuffer());
  const json = /\.glb$/i.test(model.name) ? blob.slice(20, 20 + header.getUint32(12, true)) : blob;
  return /"path"\s*:\s*"weights"/.test(await json.text());
}
