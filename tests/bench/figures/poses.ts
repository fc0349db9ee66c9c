/** The poses in which rigs are compared. */
import { MathUtils, Matrix4, Quaternion, Vector3 } from 'three';
import { at, type Joint, type Pose, type Rig, skinned } from '../rig.ts';
import { movedOnto } from './rigid.ts';
import { samplesAt, seededRandom, spotsOn, sumOf } from './sampling.ts';

const FRAMES = 6;
// The root mean square of a joint's angle.
const BEND = MathUtils.degToRad(25);

/** The turn about a vector, by its length. */
const turnBy = (vector: Vector3) =>
  new Quaternion().setFromAxisAngle(vector.clone().normalize(), vector.length());

/** `turns` are in world space, and from rest. The roots stay put. */
export function poseOf(joints: Joint[], turns: Quaternion[]): Pose {
  const pose: Pose = [];
  for (const [index, { parent, position }] of joints.entries()) {
    const move = new Matrix4().makeRotationFromQuaternion(at(turns, index));
    const place = position.clone().applyMatrix4(pose[parent] ?? new Matrix4());
    pose.push(move.setPosition(place.sub(position.clone().applyMatrix4(move))));
  }
  return pose;
}

/** Each joint's own bend, after those of the joints above it. */
export function handedDown(joints: Joint[], bends: Vector3[]): Quaternion[] {
  const turns: Quaternion[] = [];
  for (const [index, { parent }] of joints.entries())
    turns.push(turnBy(at(bends, index)).premultiply(turns[parent] ?? new Quaternion()));
  return turns;
}

export function randomPoses(joints: Joint[], count: number): Pose[] {
  const random = seededRandom();
  const normal = () => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
  const bend = () => new Vector3(normal(), normal(), normal()).multiplyScalar(BEND / Math.sqrt(3));
  return Array.from({ length: count }, () => poseOf(joints, handedDown(joints, joints.map(bend))));
}

/** The frames whose shapes are furthest from rest and from each other. Random bends, if no clip bends the mesh. */
export function posesOf(artist: Rig): Pose[] {
  const samples = samplesAt(artist, spotsOn(artist, 400));
  const rest = samples.map(({ point }) => point);
  const gap = (a: Vector3[], b: Vector3[]) =>
    sumOf(a.map((point, index) => point.distanceToSquared(at(b, index))));
  const frames = artist.frames.map((pose) => {
    const shape = movedOnto(
      samples.map(({ point, weights }) => skinned(point, weights, pose)),
      rest,
    );
    return { pose, shape, novelty: gap(shape, rest) };
  });
  const still = 1e-8 * gap(rest, rest.toReversed());
  if (!frames.some(({ novelty }) => novelty > still)) return randomPoses(artist.joints, FRAMES);
  return Array.from({ length: FRAMES }, () => {
    const chosen = frames.reduce((best, frame) => (frame.novelty > best.novelty ? frame : best));
    for (const frame of frames) frame.novelty = Math.min(frame.novelty, gap(frame.shape, chosen.shape));
    return chosen.pose;
  });
}
