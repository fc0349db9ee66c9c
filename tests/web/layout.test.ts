import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { captures, filesIn, foldersIn, textOf } from './support/project.js';

const CORE = filesIn('wasm', /\.(h|cpp)$/);
const LISTED = captures(textOf('docs/architecture.md'), /^\| `((?:wasm|web|tests)\/\w+)`/gm);

test('the architecture page lists the folders that there are', () => {
  expect(LISTED.toSorted()).toEqual(['tests', 'wasm', 'web'].flatMap(foldersIn).toSorted());
});

test('each folder of the core includes only those listed above it', () => {
  const rankOf = (path: string) => LISTED.indexOf(path.split('/').slice(0, 2).join('/'));
  const includes = CORE.flatMap((file) =>
    captures(textOf(file), /^#include "(\w+\/.+)"/gm).map((header) => [file, `wasm/${header}`] as const),
  );
  expect(includes).toContainEqual(['wasm/skeleton/skeleton.h', 'wasm/geometry/mesh.h']);
  expect(includes.filter(([file, header]) => rankOf(header) > rankOf(file))).toEqual([]);
});

test('only the bindings know of JavaScript', () => {
  const knowing = CORE.filter((file) => textOf(file).includes('#include <emscripten'));
  expect(new Set(knowing.map(dirname))).toEqual(new Set(['wasm/bindings']));
});

test('the page reaches the library only by its package name', () => {
  const reached = filesIn('site', /\.ts$/).flatMap((file) =>
    captures(textOf(file), /(?:from |import[ (])'(\.[^']+)'/g).map((path) => join(dirname(file), path)),
  );
  expect(reached).toContain('site/app.ts');
  expect(reached.filter((path) => !path.startsWith('site/'))).toEqual([]);
});

// The linker would silently give both the members of one, and a vector of the other would corrupt memory.
test("no two of the core's files define a type of one name outside an anonymous namespace", () => {
  const names = CORE.flatMap((file) => {
    const source = textOf(file).replace(/^namespace \{$[\s\S]*?^\} {2}\/\/ namespace$/gm, '');
    const space = /^namespace ([\w:]+) \{$/m.exec(source)?.[1];
    return captures(source, /^(?:struct|class|enum class) (\w+) [{:]/gm).map((name) => `${space}::${name}`);
  });
  expect(names).toContain('marrow::Mesh');
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
});
