import type { Mesh, Object3D } from 'three';
import { invalidArgument, RigError } from '../api/errors.js';
import { notice, warned } from '../api/notices.js';
import { CHARACTER_VERBS, checkOptions } from '../api/options.js';
import type { RigOptions } from '../api/types/options.js';
import type { Rigger } from '../api/types/rigger.js';
import { createRigger } from '../client/browser.js';
import { RiggedObject } from './rigged-object.js';
import { isInstanced, isMesh, surfaceOf } from './surface.js';

/** They move or reshape the mesh, or need more than the four influences that Three.js skins with. */
const NOT_IN_PLACE = ['rest', 'upright', 'height', 'correctives', 'influences', 'for'] as const;

export interface RigObjectOptions extends Omit<RigOptions, (typeof NOT_IN_PLACE)[number]> {
  /** By default every call shares one. */
  rigger?: Rigger;
  /** Which meshes are part of the body. By default all are, hidden ones too. */
  include?: (mesh: Mesh) => boolean;
}

// Its worker starts on first use.
const sharedRigger = /* @__PURE__ */ createRigger();

/**
 * Gives an object a skeleton, and puts a `SkinnedMesh` in the place of each mesh under it. Nothing moves.
 * If the call fails or is cancelled, the object is untouched.
 */
export async function rigObject(object: Object3D, options: RigObjectOptions = {}): Promise<RiggedObject> {
  if (object?.isObject3D !== true) throw invalidArgument('rigObject takes a Three.js Object3D.');
  const barred = NOT_IN_PLACE.find((name) => Reflect.get(options, name) !== undefined);
  if (barred)
    throw invalidArgument(`${barred} cannot apply in place. Rig a file with createRigger() to use it.`);
  const { rigger = sharedRigger, include = () => true, ...rigOptions } = options;
  const taken = CHARACTER_VERBS.rig.options.filter((name) => !NOT_IN_PLACE.some((each) => each === name));
  checkOptions('rigObject', taken, rigOptions);

  const found: Mesh[] = [];
  object.traverse((node) => {
    if (isMesh(node) && node.geometry.hasAttribute('position') && include(node)) found.push(node);
  });
  const meshes = found.filter((mesh) => !isInstanced(mesh));
  if (meshes.length === 0)
    throw new RigError('NO_TRIANGLES', 'It holds no mesh that Three.js can skin.', object.name || undefined);

  const { parts, input } = surfaceOf(object, meshes);
  const character = await rigger.open(input, { signal: options.signal });
  try {
    const rig = await character.rig({ ...rigOptions, separate: options.separate === 'off' ? 'off' : 'on' });
    const skipped = found
      .filter(isInstanced)
      .map(({ name, type }) => notice('MESH_INSTANCED', { mesh: name || type }));
    Object.assign(rig.report, warned(rig.report.notices, skipped));
    return new RiggedObject(object, parts, input.positions, character, rig);
  } catch (error) {
    character.dispose();
    throw error;
  }
}
