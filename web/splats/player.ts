import { type AnimationAction, type AnimationClip, AnimationMixer, type Group } from 'three';
import { RigError } from '../api/errors.js';
import { splatLoader } from './loader.js';
import { SkinnedSplats, type SplatOptions } from './skinned-splats.js';

/** Shows a rigged splat GLB and plays its clips. Add `object` to a scene, and call `update` for each frame. */
export class SplatPlayer {
  readonly mixer: AnimationMixer;
  readonly splats: SkinnedSplats[] = [];

  static async load(glb: Uint8Array | ArrayBuffer, options?: SplatOptions): Promise<SplatPlayer> {
    const { GLTFLoader } = await import('three/addons/loaders/GLTFLoader.js');
    const bytes = glb instanceof ArrayBuffer ? glb : new Uint8Array(glb).buffer;
    const { scene, animations } = await new GLTFLoader().register(splatLoader(options)).parseAsync(bytes, '');
    const player = new SplatPlayer(scene, animations);
    if (player.splats.length > 0) return player;
    throw new RigError(
      'NO_RIG',
      'The file holds no rigged splats. Give it a GLB that Marrow made from splats.',
    );
  }

  private constructor(
    readonly object: Group,
    readonly clips: AnimationClip[],
  ) {
    this.mixer = new AnimationMixer(object);
    object.traverse((part) => part instanceof SkinnedSplats && this.splats.push(part));
    object.updateMatrixWorld();
  }

  /** Plays one clip from its start, in place of any other. By default, the first. */
  play(name = this.clips[0]?.name): AnimationAction {
    const clip = this.clips.find((each) => each.name === name);
    if (clip) return this.mixer.stopAllAction().clipAction(clip).play();
    const reason = name === undefined ? 'The file has no clips' : `The file has no clip "${name}"`;
    throw new RigError('NO_CLIP', `${reason}. Add one with \`animate\`, or choose one of \`clips\`.`);
  }

  /** Moves on by so many seconds. */
  update(seconds: number): void {
    this.mixer.update(seconds);
  }

  /** Resolves once the splats are in the current pose. */
  async settle(): Promise<void> {
    this.object.updateMatrixWorld();
    await Promise.all(this.splats.map((splats) => splats.settle()));
  }

  dispose(): void {
    this.mixer.stopAllAction().uncacheRoot(this.object);
    this.object.removeFromParent();
    for (const splats of this.splats) {
      splats.skeleton.dispose();
      splats.dispose();
    }
  }
}
