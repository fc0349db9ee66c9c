import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT } from './support/scratch.js';

// The linker would silently give both the members of one, and a vector of the other would corrupt memory.
test("no two of the core's files define a type of one name outside an anonymous namespace", () => {
  const core = join(PROJECT, 'wasm');
  const files = readdirSync(core, { recursive: true, encoding: 'utf8' }).filter((file) =>
    /\.(h|cpp)$/.test(file),
  );
  const names = files.flatMap((file) => {
    const source = readFileSync(join(core, file), 'utf8').replace(
      /^namespace \{$[\s\S]*?^\} {2}\/\/ namespace$/gm,
      '',
    );
    const space = /^namespace ([\w:]+) \{$/m.exec(source)?.[1];
    return Array.from(
      source.matchAll(/^(?:struct|class|enum class) (\w+) [{:]/gm),
      ([, name]) => `${space}::${name}`,
    );
  });
  expect(names).toContain('marrow::Mesh');
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
});
