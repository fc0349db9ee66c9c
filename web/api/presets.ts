import type { OutputFormat, Preset, PresetName } from './types/output.js';

export const OUTPUT_FORMATS: readonly OutputFormat[] = Object.freeze(['glb', 'fbx', 'vrm', 'ply']);

const PLAIN = { names: 'mixamo', rest: 'keep', twist: false, root: false, up: '+y', unit: 'm' } as const;

const preset = (given: Pick<Preset, 'label' | 'summary' | 'format'> & Partial<Preset>) =>
  Object.freeze({ ...PLAIN, ...given });

export const PRESETS: Readonly<Record<PresetName, Readonly<Preset>>> = Object.freeze({
  unity: preset({
    label: 'Unity',
    summary: "FBX in metres, in a T-pose, with Mixamo's names for a Humanoid avatar.",
    format: 'fbx',
    rest: 't',
  }),
  unreal: preset({
    label: 'Unreal Engine',
    summary: "FBX in centimetres, Z up, in an A-pose, with the UE5 mannequin's bones and axes.",
    format: 'fbx',
    names: 'unreal',
    rest: 'a',
    twist: true,
    root: true,
    up: '+z',
    unit: 'cm',
  }),
  godot: preset({
    label: 'Godot',
    summary: "GLB in a T-pose, with the names and axes of Godot's humanoid profile.",
    format: 'glb',
    names: 'godot',
    rest: 't',
    root: true,
  }),
  blender: preset({
    label: 'Blender',
    summary: 'FBX in metres, Z up, with quads kept, a root bone, and names that Blender can mirror.',
    format: 'fbx',
    names: 'blender',
    root: true,
    up: '+z',
  }),
  web: preset({
    label: 'Web',
    summary: "GLB in its own pose, with Mixamo's names, for Three.js and Babylon.js.",
    format: 'glb',
  }),
});
