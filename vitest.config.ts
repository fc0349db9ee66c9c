import { defineConfig } from 'vitest/config';

// The tests use the package as built, through its own name.
export default defineConfig({
  test: {
    include: ['tests/{web,bench}/**/*.test.ts'],
    globalSetup: 'tests/web/support/build.ts',
    server: { deps: { external: [/\/dist\/lib\//] } },
    testTimeout: 120_000,
    // As in the command: V8 would spend seconds of each file optimising ONNX Runtime's start-up.
    execArgv: ['--wasm-tiering-budget=300000000'],
  },
});
