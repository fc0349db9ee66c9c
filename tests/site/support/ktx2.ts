import { createDefaultContainer, KHR_DF_MODEL_UASTC, write } from 'ktx-parse';

/** One red UASTC block, which only the Basis transcoder can read. */
export function redKtx2(): Uint8Array {
  // A solid block is five bits of mode, then red, green, blue and alpha.
  const block = new Uint8Array(new BigUint64Array([0x17n | (0xff0000ffn << 5n), 0n]).buffer);
  const container = createDefaultContainer();
  Object.assign(container, {
    pixelWidth: 4,
    pixelHeight: 4,
    levelCount: 1,
    levels: [{ levelData: block, uncompressedByteLength: block.length }],
  });
  for (const format of container.dataFormatDescriptor) {
    format.colorModel = KHR_DF_MODEL_UASTC;
    format.texelBlockDimension = [3, 3, 0, 0];
    format.bytesPlane[0] = block.length;
    format.samples = [
      {
        bitOffset: 0,
        bitLength: 127,
        channelType: 0,
        samplePosition: [0, 0, 0, 0],
        sampleLower: 0,
        sampleUpper: -1,
      },
    ];
  }
  return write(container);
}
