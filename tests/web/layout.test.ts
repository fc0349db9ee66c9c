import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { captures, filesIn, foldersIn, textOf } from './support/project.js';

const CORE = filesIn('wasm', /\.(h|cpp)$/);
const LISTED = captures(
  textOf('docs/architecture.md') + textOf('docs/page.md'),
  /^\| `((?:wasm|web|site|tests)\/\w+)`/gm,
);
/** A file in no listed folder, as at the top of site/, comes last. */
const rankOf = (path: string) => [...LISTED, path].findIndex((folder) => `${path}/`.startsWith(`${folder}/`));

test('the docs list the folders that there are', () => {
  expect(LISTED.toSorted()).toEqual(['site', 'tests', 'wasm', 'web'].flatMap(foldersIn).toSorted());
});

test('each folder of the core includes only those listed above it', () => {
  const includes = CORE.flatMap((file) =>
    captures(textOf(file), /^#include "(\w+\/.+)"/gm).map((header) => [file, `wasm/${header}`] as const),
  );
  expect(includes).toContainEqual(['wasm/anatomy/skeleton.h', 'wasm/geometry/mesh.h']);
  expect(includes.filter(([file, header]) => rankOf(header) > rankOf(file))).toEqual([]);
});

test('no folder of the core has over 40 files', () => {
  const folders = CORE.map(dirname);
  expect(folders).toContain('wasm/formats/fbx');
  expect([...new Set(folders)].filter((one) => folders.filter((other) => other === one).length > 40)).toEqual(
    [],
  );
});

test('only the bindings know of JavaScript', () => {
  const knowing = CORE.filter((file) => textOf(file).includes('#include <emscripten'));
  expect(new Set(knowing.map(dirname))).toEqual(new Set(['wasm/bindings/js']));
});

const SCRIPTS = ['web', 'site'].flatMap((folder) => filesIn(folder, /(?<!\.d)\.ts$/));

/** The project's own files that a script imports, for their types too. */
const importsOf = (file: string, pattern = /(?:from |import[ (])'(\.[^']+)'/g) =>
  captures(textOf(file), pattern).map((path) => join(dirname(file), path.replace(/\.js$/, '.ts')));

test('no script imports itself, however indirectly', () => {
  // Take away the files that import none of those left. What remains is on a cycle, or leads to one.
  const left = new Map(SCRIPTS.map((file) => [file, importsOf(file)]));
  expect(left.get('web/client/rigger.ts')).toContain('web/client/connection.ts');
  for (let size = 0; size !== left.size; ) {
    size = left.size;
    for (const [file, imports] of left) if (!imports.some((each) => left.has(each))) left.delete(file);
  }
  expect([...left.keys()]).toEqual([]);
});

test('each folder of the library and of the page imports only those listed above it', () => {
  const imports = SCRIPTS.flatMap((file) => importsOf(file).map((path) => [file, path] as const));
  expect(
    imports.filter(([file, path]) => !path.startsWith('shaders/') && rankOf(path) > rankOf(file)),
  ).toEqual([]);
});

test("no code of the worker's runs in the caller's thread", () => {
  const run = SCRIPTS.filter((file) => !file.startsWith('web/worker/')).flatMap((file) =>
    importsOf(file, /(?:^(?:im|ex)port (?!type )[^']*|import\()'(\.[^']+)'/gm),
  );
  expect(run).toContain('web/api/errors.ts');
  expect(run.filter((path) => /^web\/(worker|core)\//.test(path))).toEqual([]);
});

test('the page reaches the library only by its package name', () => {
  const reached = filesIn('site', /\.ts$/).flatMap((file) => importsOf(file));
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
