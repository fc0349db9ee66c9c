import type { Animation, AnimationSampler, Document, vec3, vec4 } from '@gltf-transform/core';
import { Quaternion } from 'three';
import { at } from './rig.ts';

const FRAMES_A_SECOND = 10;
const MAX_FRAMES_A_CLIP = 60;

const timesOf = (sampler: AnimationSampler): number[] => sampler.getInput()?.getArray() ?? [];

function valueAt(sampler: AnimationSampler, time: number): number[] {
  const times = timesOf(sampler);
  const key = Math.max(
    0,
    times.findLastIndex((each) => each <= time + 1e-5),
  );
  const next = Math.min(key + 1, times.length - 1);
  const span = at(times, next) - at(times, key);
  const t = span > 0 ? Math.max(0, (time - at(times, key)) / span) : 0;
  const row = (index: number): number[] => sampler.getOutput()?.getElement(index, []) ?? [];
  const mix = (...terms: [number, number][]) =>
    row(0).map((_, axis) => terms.reduce((sum, [index, share]) => sum + share * at(row(index), axis), 0));
  if (sampler.getInterpolation() === 'STEP') return row(key);
  if (sampler.getInterpolation() === 'CUBICSPLINE') {
    // A key is three rows: the tangent in, the value, and the tangent out.
    const eased = 3 * t ** 2 - 2 * t ** 3;
    return mix(
      [3 * key + 1, 1 - eased],
      [3 * key + 2, span * (t ** 3 - 2 * t ** 2 + t)],
      [3 * next, span * (t ** 3 - t ** 2)],
      [3 * next + 1, eased],
    );
  }
  if (row(key).length === 3) return mix([key, 1 - t], [next, t]);
  return new Quaternion(...row(key)).slerp(new Quaternion(...row(next)), t).toArray();
}

function play<Frame>(clip: Animation, capture: () => Frame): Frame[] {
  const tracks = clip.listChannels().flatMap((channel) => {
    const [node, path, sampler] = [channel.getTargetNode(), channel.getTargetPath(), channel.getSampler()];
    return node && sampler && path !== 'weights' ? [{ node, path, sampler }] : [];
  });
  const start = Math.min(...tracks.map(({ sampler }) => at(timesOf(sampler), 0)));
  const end = Math.max(...tracks.map(({ sampler }) => timesOf(sampler).at(-1) ?? 0));
  const length = Math.min(MAX_FRAMES_A_CLIP, Math.floor((end - start) * FRAMES_A_SECOND + 1e-3) + 1);
  return Array.from({ length }, (_, frame) => {
    for (const { node, path, sampler } of tracks) {
      const value = valueAt(sampler, start + frame / FRAMES_A_SECOND);
      if (path === 'rotation') node.setRotation(new Quaternion(...value).normalize().toArray() as vec4);
      else if (path === 'scale') node.setScale(value as vec3);
      else node.setTranslation(value as vec3);
    }
    return capture();
  });
}

/** Moves the nodes through the start of each clip, captures every frame, and puts them back. */
export function captureFrames<Frame>(document: Document, capture: () => Frame): Frame[] {
  const root = document.getRoot();
  const stored = root
    .listNodes()
    .map((node) => [node, node.getTranslation(), node.getRotation(), node.getScale()] as const);
  return root.listAnimations().flatMap((clip) => {
    const frames = play(clip, capture);
    for (const [node, translation, rotation, scale] of stored)
      node.setTranslation(translation).setRotation(rotation).setScale(scale);
    return frames;
  });
}
