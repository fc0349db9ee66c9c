import type { Object3D } from 'three';
import { GLTFExporter } from 'three/addons/exporters/GLTFExporter.js';
import type { Sample } from './catalogue.ts';
import { dragon } from './dragon.ts';
import { fox } from './fox.ts';
import { ranger } from './ranger.ts';
import { robot } from './robot.ts';

/** Each is in metres, Y up and facing +Z. */
const MAKERS: Record<Sample, () => Object3D[]> = { ranger, fox, dragon, robot };

/** An unrigged GLB, like any that a user might drop. */
export async function makeSample(sample: Sample): Promise<ArrayBuffer> {
  return (await new GLTFExporter().parseAsync(MAKERS[sample](), { binary: true })) as ArrayBuffer;
}
