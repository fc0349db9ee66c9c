import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { beast } from './support/beast.js';
import { sharedRigger } from './support/inspect.js';
import { PROJECT, scratchFolder } from './support/scratch.js';
import { sentryFile } from './support/sentry.js';

interface Controlled {
  imported: string[];
  /** The furthest that adding the controls moved a joint, in metres. */
  moved: number;
  collections: Record<string, string[]>;
  deforming: string[];
  limbs: Record<string, { miss: number; towardsPole: number; poleY: number }>;
}

const rigger = sharedRigger();

test("Blender's add-on gives each limb IK that reaches and bends to its pole, and leaves the pose and clips alone", async () => {
  const file = await sentryFile({ spread: 0.5 });
  const plain = await rigger.rig(file);
  const files = {
    'person.fbx': (await rigger.rig(file, { for: 'blender', sockets: true })).bytes,
    'straight.fbx': (await rigger.rig(file, { for: 'blender', rest: 't' })).bytes,
    'beast.fbx': (await rigger.rig(beast(), { for: 'blender' })).bytes,
    'walking.glb': (await rigger.animate(plain.glb, { motions: ['walk'] })).glb,
  };
  const cwd = scratchFolder(files);
  const scripts = ['tests/web/support/blender_controls.py', 'blender/marrow_controls.py'].map((path) =>
    join(PROJECT, path),
  );
  execFileSync(join(PROJECT, 'scripts/bpy.sh'), [...scripts, ...Object.keys(files)], { cwd, stdio: 'pipe' });
  const all: Controlled[] = JSON.parse(readFileSync(join(cwd, 'controls.json'), 'utf8'));
  for (const { moved, limbs, collections, deforming } of all) {
    expect(moved).toBeLessThan(0.01);
    expect(Object.keys(limbs)).toHaveLength(4);
    for (const { miss, towardsPole } of Object.values(limbs)) {
      expect(miss).toBeLessThan(0.01);
      expect(towardsPole).toBeGreaterThan(0.9);
    }
    const still = [...(collections.Controls ?? []), ...(collections.Tips ?? [])];
    expect(still.filter((name) => deforming.includes(name))).toEqual([]);
  }
  const [person, straight, , walking] = all;
  expect(person?.imported).toEqual(expect.arrayContaining(['root', 'socket_head']));
  expect(person?.imported.filter((name) => name.includes('_end'))).toEqual([]);
  expect(person?.collections.Controls).toEqual(expect.arrayContaining(['root', 'ik_foot.L', 'pole_hand.R']));
  // Blender's front is -Y.
  expect(straight?.limbs['foot.L']?.poleY).toBeLessThan(-0.8);
  expect(straight?.limbs['hand.L']?.poleY).toBeGreaterThan(0.8);
  expect(walking?.collections.Tips).toContain('mixamorig:HeadTop_End');
}, 120_000);
