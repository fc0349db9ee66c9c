import type { Credit } from './licences.ts';

/** What marrow.wasm is linked from. */
export const CORE_CREDITS: Credit[] = [
  ['Eigen', 'MPL-2.0', 'https://gitlab.com/libeigen/eigen'],
  ['nanoflann', 'BSD-2-Clause', 'https://github.com/jlblancoc/nanoflann'],
  ['Boost Graph Library', 'BSL-1.0', 'https://github.com/boostorg/graph'],
  ['tinygltf', 'MIT', 'https://github.com/syoyo/tinygltf'],
  ['fast_float', 'Apache-2.0 OR MIT OR BSL-1.0', 'https://github.com/fastfloat/fast_float'],
  ['ufbx', 'MIT OR Unlicense', 'https://github.com/ufbx/ufbx'],
  ['nlohmann json', 'MIT', 'https://github.com/nlohmann/json'],
  ['Emscripten’s runtime, with musl', 'MIT', 'https://github.com/emscripten-core/emscripten'],
  ['libc++', 'Apache-2.0 WITH LLVM-exception', 'https://github.com/llvm/llvm-project'],
];

/** Three.js ships its transcoder. */
export const BASIS_CREDIT: Credit = [
  'Basis Universal',
  'Apache-2.0',
  'https://github.com/BinomialLLC/basis_universal',
];
