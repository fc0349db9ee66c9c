// The package's main file would also pull in the encoder.
declare module 'draco3dgltf/draco_decoder_gltf_nodejs.js' {
  export { createDecoderModule as default } from 'draco3dgltf';
}
