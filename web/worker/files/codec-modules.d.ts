// The bundler makes these from their packages' scripts: see bundling/codecs.ts.
interface CodecSetup {
  wasmBinary: ArrayBuffer | Uint8Array;
}

declare module 'marrow:webp' {
  export default function start(setup: CodecSetup): Promise<{
    decode(bytes: Uint8Array): { width: number; height: number; data: Uint8ClampedArray } | null;
  }>;
}

declare module 'marrow:basis' {
  interface Ktx2File {
    isValid(): boolean;
    getWidth(): number;
    getHeight(): number;
    startTranscoding(): boolean;
    /** After the level, layer, face and format come flags and two channels, which RGBA does not use. */
    transcodeImage(into: Uint8Array, ...choice: number[]): boolean;
  }

  export default function start(setup: CodecSetup): Promise<{
    initializeBasis(): void;
    KTX2File: new (bytes: Uint8Array) => Ktx2File;
  }>;
}
