import code from '../../shaders/skin-splats.wgsl';
import {
  COPY_DST,
  COPY_SRC,
  findAdapter,
  MAP_READ,
  quickest,
  STORAGE,
  UNIFORM,
} from '../api/webgpu-adapter.js';
import { POSED_FLOATS, type SplatFrame, type SplatSkin, skinSplats } from './skinning.js';

const WORKGROUP = 128;
const FRAME_BYTES = 16;
/** Milliseconds. Within a frame's time the GPU is ahead anyway, as it leaves the main thread free. */
const FRAME = 16;

export interface GpuSkinner {
  /** Fills `posed` as `skinSplats` does. One call at a time; it rejects if the device is lost. */
  skin(frame: SplatFrame, posed: Float32Array): Promise<void>;
  dispose(): void;
}

async function openDevice(bytes: number, takesSoftware: boolean): Promise<GPUDevice | undefined> {
  const adapter = await findAdapter(takesSoftware);
  if (!adapter) return undefined;
  const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
  if (bytes > Math.min(maxBufferSize, maxStorageBufferBindingSize)) return undefined;
  return adapter.requestDevice({ requiredLimits: { maxBufferSize, maxStorageBufferBindingSize } });
}

/** Undefined where there is no WebGPU, no room on it, or only a software adapter, which is slower than the CPU. */
export async function createGpuSkinner(
  { count, rest, influences, joints, weights }: SplatSkin,
  jointCount: number,
  takesSoftware = false,
): Promise<GpuSkinner | undefined> {
  const posedBytes = 4 * POSED_FLOATS * count;
  const device = await openDevice(posedBytes, takesSoftware);
  if (!device) return undefined;
  device.pushErrorScope('out-of-memory');
  const create = (size: number, usage: number) => device.createBuffer({ size, usage });
  const upload = (values: Float32Array<ArrayBuffer> | Uint16Array<ArrayBuffer>) => {
    const buffer = create(values.byteLength, STORAGE | COPY_DST);
    device.queue.writeBuffer(buffer, 0, values);
    return buffer;
  };
  const uniforms = create(FRAME_BYTES, UNIFORM | COPY_DST);
  const palette = create(64 * jointCount, STORAGE | COPY_DST);
  const output = create(posedBytes, STORAGE | COPY_SRC);
  const readable = create(posedBytes, MAP_READ | COPY_DST);
  const buffers = [uniforms, palette, upload(rest), upload(joints), upload(weights), output];
  const module = device.createShaderModule({ code });
  const pipeline = await device
    .createComputePipelineAsync({ layout: 'auto', compute: { module } })
    .catch((error) => {
      device.destroy();
      throw error;
    });
  const group = device.createBindGroup({
    layout: pipeline.getBindGroupLayout(0),
    entries: buffers.map((buffer, binding) => ({ binding, resource: { buffer } })),
  });
  device.queue.writeBuffer(uniforms, 12, Uint32Array.of(influences));
  if (await device.popErrorScope()) {
    device.destroy();
    return undefined;
  }

  return {
    async skin({ matrices, eye }, posed) {
      device.queue.writeBuffer(uniforms, 0, Float32Array.from(eye));
      device.queue.writeBuffer(palette, 0, matrices);
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group);
      pass.dispatchWorkgroups(Math.ceil(count / WORKGROUP));
      pass.end();
      encoder.copyBufferToBuffer(output, 0, readable, 0, posedBytes);
      device.queue.submit([encoder.finish()]);
      await readable.mapAsync(MAP_READ);
      posed.set(new Float32Array(readable.getMappedRange()));
      readable.unmap();
    },
    dispose: () => device.destroy(),
  };
}

/** Races it against the CPU. A browser that is slow to read back loses. */
export async function isAhead(gpu: GpuSkinner, skin: SplatSkin, jointCount: number): Promise<boolean> {
  const frame = { matrices: new Float32Array(16 * jointCount), eye: [0, 0, 1] } as const;
  const posed = new Float32Array(POSED_FLOATS * skin.count);
  const onGpu = await quickest(() => gpu.skin(frame, posed)).catch(() => Infinity);
  return onGpu < FRAME || onGpu < (await quickest(() => skinSplats(skin, frame, posed)));
}
