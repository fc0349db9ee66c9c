/** A rig, and the poses, edits and clips that apply to one. All of it is plain data: it survives `structuredClone`. */
import type { Notice, Warned } from '../notices.js';
import type { Plan } from '../plans.js';
import type { PresetName } from './output.js';

export type Weights = Pick<Rig, 'influences' | 'skinIndices' | 'skinWeights'>;

/** How the mesh got to a rig's `positions`. Writing needs it for normals, tangents and morph targets. */
export interface Move extends Weights {
  pose: Float64Array;
  placement: number[];
}

/** How a rig relates to its model. */
export interface Basis {
  /**
   * Where the skeleton came from: Marrow fitted it, or the model's file has it. There it is another program's,
   * perhaps the standard humanoid in some style, or work that Marrow saved.
   */
  origin: 'fitted' | 'file' | 'standard-file' | 'saved-work';
  /** Whether a skeleton from the file has changed since. */
  edited: boolean;
  /** Whether an artist or observed motion gave the weights, so that an edit changes them only around its joint. */
  givenWeights?: boolean;
  /** Whether a person has changed its joints or its weights. */
  corrected?: boolean;
  /** Whether a person chose its height, which no preset then changes. */
  sized?: boolean;
  /** The preset that it was made for. */
  for?: PresetName;
  move?: Move;
  /** The turn and scale of a node above the skeleton, by columns. */
  armature?: number[];
  /** Columns: the body's left, up and front, in the space of the joints. */
  stance: number[];
  /** In the skeleton alone, whatever its weights. */
  confidence: number;
  /** The greatest about the skeleton. */
  doubt?: 'orientation' | 'body' | 'limbs' | 'joints' | 'parts' | 'stretch' | 'prop' | 'base';
  /** Of the model that it was made `like`. */
  clips?: Clip[];
  /** That model's empty nodes, each with its matrix under its joint. */
  sockets?: { name: string; joint: string; local: number[] }[];
}

/** Joints' names by VRM's names for a humanoid's bones, such as `leftUpperArm`. */
export type BoneMap = Record<string, string>;

export type Axis = '+x' | '-x' | '+y' | '-y' | '+z' | '-z';

export type Body = 'humanoid' | 'creature';

export type Vector = [x: number, y: number, z: number];

export type Quaternion = [x: number, y: number, z: number, w: number];

/** What ran the networks. `geometric` means that none ran. */
export type Backend = 'webgpu' | 'wasm' | 'geometric';

export interface Joint {
  name: string;
  /** Index of the parent, which precedes this joint; -1 at a root. */
  parent: number;
  /** Model space, bind pose. */
  position: Vector;
  /** Model space, bind pose. On a fitted skeleton +Y runs along the bone. */
  rotation: Quaternion;
  /** False for a tip, which only marks where its parent's bone ends. */
  deforms: boolean;
  /** Marrow's number for the bone that a bone map says it is. Keep it as it is. */
  role?: number;
}

export interface Report extends Warned {
  body: Body;
  plan: string;
  /** In the input's axes, like `front`, even when the output is `upright`. */
  up: Axis;
  front: Axis;
  /** How many joints the skeleton has, tips included. */
  joints: number;
  /** The chance that the rig is ready to use, 0 to 1. The geometric method only gives a grade. */
  confidence: number;
  backend: Backend;
  seconds: number;
}

/** `joint` turns about its +Y, or about `axis`, by `share` of the turn that `source` makes about the same line. */
export interface Twist {
  joint: number;
  source: number;
  share: number;
  /** In the joint's own space, where the limb runs along its X, as with the Unreal preset. */
  axis?: Vector;
}

/** A place that will not deform well, or that was cut: a sphere in the space of the joints. */
export interface Flaw {
  /** Also among the report's notices. */
  notice: Notice;
  /** Its sentence. */
  message: string;
  centre: Vector;
  radius: number;
}

/** What cutting did to the model's mesh, whose own vertices keep their indices and values. Added ones follow. */
export interface MeshChanges {
  /** For each added vertex: the model's vertex whose position and morph targets it takes. */
  sources: Uint32Array;
  /** And the one whose other attributes it takes, such as UVs and colours. */
  donors: Uint32Array;
  /** Three numbers each: how far it lies from its source, in model space before any move. */
  shifts: Float32Array;
  /** Three numbers each, which are zero where it has its donor's normal. */
  normals: Float32Array;
  /** Three corners each. The first `replaced` take the places of their sources, and the rest are added. */
  triangles: Uint32Array;
  /** For each of those: the model's triangle whose material it has. */
  triangleSources: Uint32Array;
  replaced: number;
  /** The model's triangles that `scenery: 'drop'` leaves out. */
  dropped: Uint32Array;
}

/** Another way to understand the mesh. Rig again with its first four as options to take it. */
export interface Reading {
  body: Body;
  up: Axis;
  front: Axis;
  plan?: Plan;
  /** Columns: that body's left, up and front, in the space of the rig's joints. */
  stance: number[];
  /** A sketch of its skeleton in that space, or none. */
  joints: Joint[];
}

export interface Rig {
  joints: Joint[];
  influences: 4 | 8;
  /** `influences` joint indices a vertex, strongest first, in the caller's vertex order and then for any added. */
  skinIndices: Uint16Array;
  /** The matching weights. Each vertex's sum to one. */
  skinWeights: Float32Array;
  /** Only if `rest` or `upright` moved the mesh: three numbers a vertex, in the space of `joints`. */
  positions?: Float32Array;
  /** How to drive the twist bones. `pose` does it. */
  twists: Twist[];
  /** Worst first. */
  flaws: Flaw[];
  /** Where parts were cut free, by this rigging or before the file was saved. */
  cuts: Flaw[];
  /** Only if this rigging cut the mesh. */
  meshChanges?: MeshChanges;
  /** A creature's next best skeletons, best first. `reweight` takes one. */
  alternatives: Joint[][];
  /** Up to three, likeliest first, if the networks thought of any. */
  readings?: Reading[];
  /** Legs first, from front to back. */
  limbs: Limb[];
  trunk: Trunk;
  /** The pins and strokes that the weights include, oldest first. */
  touches: Touch[];
  /** What `revise` was told of the surface, oldest first. */
  parts?: Part[];
  /** Empty unless asked for. */
  correctives: Corrective[];
  report: Report;
  /** What `setRig` needs beside the rest. Keep it as it is. */
  basis: Basis;
}

/** `{ rotations: {} }` is the bind pose. Names that the rig lacks are passed over. */
export interface Pose {
  /** Each turns the joint of that name about its own bind axes. */
  rotations: Record<string, Quaternion>;
  /** Of the whole skeleton, in model space. */
  offset?: Vector;
  /** Weights of morph targets: the model's own `shapes`, and the rig's `correctives`. */
  shapes?: Record<string, number>;
}

/** Joints are given by their index in `Rig.joints`. */
export interface Limb {
  kind: 'leg' | 'arm' | 'wing' | 'fin' | 'tentacle' | 'tail' | 'ear' | 'finger' | 'toe' | 'other';
  side: 'left' | 'right' | 'centre';
  /** The index of the same limb on the other side, or -1. */
  twin: number;
  /** Outward, with any tip. */
  joints: number[];
  /** The knee or the elbow, which a pole turns. -1 for none. */
  middle: number;
  /** The joint to drag: a leg's foot, an arm's hand, or else the last. */
  end: number;
}

/** Joints by index, or -1. Each list runs away from the hips. */
export interface Trunk {
  hips: number;
  spine: number[];
  /** Behind the hips, as far as the last legs. */
  rear: number[];
  neck: number[];
  head: number;
  jaw: number;
}

/** One of the model's own blend shapes. */
export interface BlendShape {
  /** From the file's `targetNames`, or else `shape0` and so on. It stands for that target on every mesh. */
  name: string;
  /** The file's default. */
  weight: number;
}

/** A morph target that gives a bent joint back its volume. */
export interface Corrective {
  /** Of the target in an exported file. It starts with `marrow_corrective_`. */
  name: string;
  joint: string;
  /** The joint's turn at which the shape has full weight. */
  turn: Quaternion;
  /** Ascending, in the caller's vertex order. */
  vertices: Uint32Array;
  /** Three numbers for each of `vertices`, added before skinning. */
  shifts: Float32Array;
}

interface Mirrored {
  /** Does the same on the other side of the body. */
  mirror?: boolean;
}

interface Placed extends Mirrored {
  /** Model space, bind pose. */
  position: Vector;
  /** `true` takes the middle of the limb's cross-section. A direction of view only slides along that line. */
  centre?: boolean | Vector;
}

export type JointEdit =
  | ({ kind: 'move'; joint: string /** Takes its descendants along. */; children?: boolean } & Placed)
  | ({
      kind: 'add';
      parent: string;
      /** A mirrored pair gets `_L` and `_R` after it, unless it names a side. */
      name?: string;
      /** Inserts the joint between `parent` and this child. */
      child?: string;
      /** Only marks where its parent's bone ends. */
      tip?: boolean;
    } & Placed)
  | ({
      kind: 'delete';
      joint: string /** Otherwise its parent adopts them. */;
      children?: boolean;
    } & Mirrored)
  | ({
      /** A whole chain, along the middle of the mesh from `position` to `end`. It hangs from the trunk. */
      kind: 'limb';
      limb: 'leg' | 'arm' | 'wing' | 'tail';
      position: Vector;
      end: Vector;
    } & Mirrored)
  | { kind: 'rename'; joint: string; name: string }
  | ({ kind: 'reparent'; joint: string; parent: string } & Mirrored);

interface Stroke extends Mirrored {
  /** The brush's path on the surface: model space, bind pose. */
  points: Vector[];
  radius: number;
  /** Reaches all that is within the radius, such as skin under cloth, and not only the connected surface. */
  through?: boolean;
}

interface Selection extends Mirrored {
  /** Indices into `mesh()`. Only these change. */
  vertices: Uint32Array;
}

/** What some of the surface is, whatever the networks make of it. */
export interface Part {
  kind: 'limb' | 'prop' | 'cloth' | 'rigid' | 'scenery';
  /** One of the limb's, one on the side of the hand, or the one that it is rigid on. Without it, the nearest. */
  joint?: string;
  /** Indices into `mesh()`. */
  vertices: Uint32Array;
}

/** A correction of weights by hand. */
export type Touch =
  | ({ kind: 'pin'; joint: string } & Selection)
  | ({ kind: 'paint'; joint: string; strength: number } & Selection)
  | ({ kind: 'smooth'; strength: number } & Selection)
  | ({
      /** Puts the connected part under `point` wholly on one joint. */
      kind: 'pin';
      joint: string;
      point: Vector;
      /** Only as far as this from the point. */
      radius?: number;
    } & Mirrored)
  | ({
      kind: 'paint';
      joint: string /** -1 to 1. Below zero it takes weight off. */;
      strength: number;
    } & Stroke)
  | ({ kind: 'smooth' /** 0 to 1. */; strength: number } & Stroke);

/** Keyed by name, so that it survives edits of the skeleton. Between keys, values are blended evenly. */
export interface Clip {
  name: string;
  /** Seconds, strictly increasing. */
  times: Float32Array;
  /**
   * A quaternion a key, about the joint's own bind axes. Twist bones are keyed like any other. A joint that
   * is absent stays in its bind pose.
   */
  rotations: Record<string, Float32Array>;
  /** Three numbers a key: how far the root has moved, in model space. */
  offsets?: Float32Array;
  /** A weight a key, by the morph target's name. */
  shapes?: Record<string, Float32Array>;
  /** Three numbers a key, by joint: how far it slides from its place, along its own bind axes. */
  shifts?: Record<string, Float32Array>;
  /** Three numbers a key, by joint: its scale along its own axes, where one is its bind size. */
  scales?: Record<string, Float32Array>;
  /** Only if Marrow can make it again. Remove it from a clip that you change. */
  origin?: 'built-in' | 'fitted';
  /** Over the ground, in the model's units a second, whether or not it has root motion. */
  speed?: number;
  /** By foot, such as `left`, or `right2` for the second pair: the seconds at which it lands and leaves, in turn. */
  contacts?: Record<string, Float32Array>;
  /** Whether the last key leads back into the first. */
  loops: boolean;
}
