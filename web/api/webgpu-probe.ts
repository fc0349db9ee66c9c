/** Whether the networks would be quicker on WebGPU, found without downloading its runtime. */
import { COPY_DST, COPY_SRC, findAdapter, MAP_READ, quickest, STORAGE } from './webgpu-adapter.js';

// What a humanoid's rig asks of the networks.
const PRODUCTS = 2.3e9;
const READ_BACKS = 6;
const SHADERS = 85;
/** That share the compiling. Each edit of a joint runs a network too. */
const RIGS = 5;
/** How many times as fast ONNX Runtime's WASM does those products as the loop below does its own, on an EPYC. */
const SIMD_GAIN = 10;

const [GPU_SIDE, CPU_SIDE, WORKGROUP] = [384, 128, 8];
const SHADER = `
  @group(0) @binding(0) var<storage> given: array<f32>;
  @group(0) @binding(1) var<storage, read_write> squared: array<f32>;
  @compute @workgroup_size(${WORKGROUP}, ${WORKGROUP}) fn main(@builtin(global_invocation_id) at: vec3u) {
    var sum = 0.0;
    for (var step = 0u; step < ${GPU_SIDE}; step++) {
      sum += given[at.y * ${GPU_SIDE} + step] * given[step * ${GPU_SIDE} + at.x];
    }
    squared[at.y * ${GPU_SIDE} + at.x] = sum;
  }`;

/** Milliseconds that a rig's networks are expected to take. */
export interface Forecast {
  webgpu: number;
  wasm: number;
}

function squareOnCpu(given: Float32Array, squared: Float32Array): void {
  for (let cell = 0; cell < squared.length; cell++) {
    const column = cell % CPU_SIDE;
    let sum = 0;
    for (let step = 0; step < CPU_SIDE; step++)
      sum += Number(given[cell - column + step]) * Number(given[step * CPU_SIDE + column]);
    squared[cell] = sum;
  }
}

async function forecastOn(device: GPUDevice): Promise<number> {
  const started = performance.now();
  const module = device.createShaderModule({ code: SHADER });
  const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute: { module } });
  const compiling = performance.now() - started;
  const create = (usage: number) => device.createBuffer({ size: 4 * GPU_SIDE ** 2, usage });
  const [given, squared, readable] = [
    create(STORAGE),
    create(STORAGE | COPY_SRC),
    create(MAP_READ | COPY_DST),
  ];
  const entries = [given, squared].map((buffer, binding) => ({ binding, resource: { buffer } }));
  const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  async function square(workgroups: number): Promise<void> {
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(workgroups, workgroups);
    pass.end();
    encoder.copyBufferToBuffer(squared, 0, readable, 0, readable.size);
    device.queue.submit([encoder.finish()]);
    await readable.mapAsync(MAP_READ);
    readable.unmap();
  }
  const waiting = await quickest(() => square(1));
  const working = Math.max(0, (await quickest(() => square(GPU_SIDE / WORKGROUP))) - waiting);
  return (SHADERS * compiling) / RIGS + READ_BACKS * waiting + (working * PRODUCTS) / GPU_SIDE ** 3;
}

/** ONNX Runtime's WebGPU build needs JavaScript Promise Integration. */
const findUsable = async (acceptsSoftware: boolean) =>
  'Suspending' in WebAssembly ? findAdapter(acceptsSoftware) : undefined;

export const canRunOnGpu = async () => (await findUsable(true)) !== undefined;

/** Squares a matrix on each. Undefined where WebGPU cannot run the networks. */
export async function probeBackends(acceptsSoftware = false): Promise<Forecast | undefined> {
  const device = await (await findUsable(acceptsSoftware))?.requestDevice();
  if (!device) return undefined;
  const webgpu = await forecastOn(device).finally(() => device.destroy());
  const [given, squared] = [new Float32Array(CPU_SIDE ** 2), new Float32Array(CPU_SIDE ** 2)];
  const working = await quickest(() => squareOnCpu(given, squared));
  return { webgpu, wasm: (working * PRODUCTS) / CPU_SIDE ** 3 / SIMD_GAIN };
}

/** ONNX Runtime supports WebGPU only in Chromium, which alone has `userAgentData`. */
export async function isGpuAhead(): Promise<boolean> {
  const forecast = 'userAgentData' in navigator && (await probeBackends().catch(() => undefined));
  return forecast ? forecast.webgpu < forecast.wasm : false;
}
