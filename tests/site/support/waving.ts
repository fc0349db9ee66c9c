/** The figure waving its left forearm, as meshes and as videos. */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { PerspectiveCamera, Vector3 } from 'three';
import { pointsOf, renderFrame, SIDE } from '../../web/support/film.ts';
import { INDICES, POSITIONS } from './figure.ts';

const ELBOW = new Vector3(0.45, 1.25, -0.03);
const FORWARD = new Vector3(0, 0, 1);

/** With the forearm raised by `radians`. It comes from no rig. */
export function waving(radians: number): Float32Array<ArrayBuffer> {
  const posed = POSITIONS.slice();
  const point = new Vector3();
  for (let at = 0; at < posed.length; at += 3) {
    const share = Math.min(1, Math.max(0, (point.fromArray(posed, at).x - ELBOW.x) / 0.1 + 0.5));
    point
      .sub(ELBOW)
      .applyAxisAngle(FORWARD, share * radians)
      .add(ELBOW)
      .toArray(posed, at);
  }
  return posed;
}

/** From the front and in greys, with patches that move with the skin. */
function draw(positions: Float32Array): Uint8Array {
  const camera = new PerspectiveCamera(30, 1, 1, 8);
  camera.position.set(0, 0.9, 4);
  camera.updateMatrixWorld();
  const patches = ({ x, y }: Vector3) => Array(3).fill(90 + 25 * (Math.sin(25 * x) + Math.sin(25 * y)));
  return Uint8Array.from(
    renderFrame(pointsOf(positions), patches, { indices: INDICES, rest: pointsOf(POSITIONS), camera }).data,
  );
}

export const WAVE = { frames: 13, fps: 12, radians: 1.3 };

/** The extension of `path` picks the container and the codec. */
export function filmWave(path: string): Uint8Array {
  const { frames, fps, radians } = WAVE;
  const input = Buffer.concat(
    Array.from({ length: frames }, (_, frame) => draw(waving((radians * frame) / (frames - 1)))),
  );
  const source = `-f rawvideo -pix_fmt rgba -s ${SIDE}x${SIDE} -r ${fps} -i -`;
  execFileSync('ffmpeg', [...`-v error ${source} -pix_fmt yuv420p -crf 18 -y`.split(' '), path], { input });
  return new Uint8Array(readFileSync(path));
}
