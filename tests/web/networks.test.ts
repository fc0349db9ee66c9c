import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRigger, type RiggerOptions, type RigOptions } from 'marrow-rig';
import { expect, onTestFinished, test } from 'vitest';
import { person } from './support/person.js';
import { PROJECT, scratchFolder } from './support/scratch.js';

const BODY = person();

async function rigWith(setup: RiggerOptions, options?: RigOptions) {
  const rigger = createRigger(setup);
  onTestFinished(() => rigger.dispose());
  return (await rigger.rig(BODY, options)).rig;
}

function copyOfModels(): string {
  const folder = scratchFolder();
  cpSync(join(PROJECT, 'models/shipped'), folder, { recursive: true });
  return folder;
}

test('Node runs the networks on WASM, from any folder and on any number of threads, with one result', async () => {
  const usual = await rigWith({ threads: 1 });
  const moved = await rigWith({ backend: 'webgpu', threads: 4, assets: { models: copyOfModels() } });
  expect([usual.report.backend, moved.report.backend]).toEqual(['wasm', 'wasm']);
  expect(usual.joints[0]?.name).toBe('mixamorig:Hips');
  expect([moved.joints, moved.skinWeights]).toEqual([usual.joints, usual.skinWeights]);
  // Each rigger's worker has the networks' thread, which has any others.
  const { workers } = process.report.getReport() as { workers: { workers: { workers: unknown[] }[] }[] };
  expect(workers.flatMap((worker) => worker.workers.map((thread) => thread.workers.length)).sort()).toEqual([
    0, 1,
  ]);
});

test('without the runtime the rig is the geometric one, which never asks for it', async () => {
  const setup = { assets: { runtime: 'absent.wasm' } };
  const [fallen, geometric] = [await rigWith(setup), await rigWith(setup, { method: 'geometric' })];
  expect([fallen.report.backend, geometric.report.backend]).toEqual(['geometric', 'geometric']);
  expect(fallen.joints).toEqual(geometric.joints);
  expect(fallen.report.warnings.join()).toMatch(
    /ONNX Runtime did not load .* geometric method made the skeleton/,
  );
  expect(geometric.report.warnings.join()).not.toContain('did not load');
});

test('a damaged model leaves the geometric method', async () => {
  const models = copyOfModels();
  writeFileSync(join(models, 'body.onnx'), readFileSync(join(models, 'body.onnx')).subarray(0, 1000));
  const { joints, report } = await rigWith({ assets: { models } });
  expect(joints[0]?.name).toBe('root');
  expect(report.warnings.join()).toMatch(/body network did not load .* geometric method made the skeleton/);
});

test('a missing skin model costs only the weights', async () => {
  const models = copyOfModels();
  rmSync(join(models, 'skin.onnx'));
  const { joints, report, skinWeights } = await rigWith({ assets: { models } });
  const usual = await rigWith({});
  expect(joints).toEqual(usual.joints);
  expect(skinWeights).not.toEqual(usual.skinWeights);
  expect(report.warnings.join()).toMatch(/skin network did not load .* geometric method made the weights/);
});

test('an unknown backend is a coded error', () => {
  expect(() => createRigger({ backend: 'cuda' as 'wasm' })).toThrow(
    expect.objectContaining({ code: 'INVALID_ARGUMENT' }),
  );
});
