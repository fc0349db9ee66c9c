import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { captures, filesIn, textOf } from './support/project.js';
import { PROJECT } from './support/scratch.js';

const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...filesIn('docs', /\.md$/),
  ...filesIn('models/shipped', /\.md$/),
];

const proseOf = (page: string) => textOf(page).replace(/^```[\s\S]*?^```/gm, '');

/** As GitHub makes them. */
const anchorsOf = (page: string) =>
  captures(proseOf(page), /^#+ (.+)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

function linksOf(page: string) {
  return captures(proseOf(page), /\]\((?!https?:)([^)]+)\)/g).map((link) => {
    const [path, anchor] = link.split('#');
    return { page, target: path ? join(dirname(page), path) : page, anchor };
  });
}

test('every link in the docs leads to a file, and to a heading of it', () => {
  const links = PAGES.flatMap(linksOf);
  const broken = links.filter(
    ({ target, anchor }) =>
      !existsSync(join(PROJECT, target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor)),
  );
  expect(links.some(({ anchor }) => anchor)).toBe(true);
  expect(broken).toEqual([]);
});

test('the README leads to every page in docs/', () => {
  const linked = linksOf('README.md').map(({ target }) => target);
  expect(PAGES.filter((page) => dirname(page) === 'docs' && !linked.includes(page))).toEqual([]);
});

test('every path and npm script that the docs name exists', () => {
  const text = PAGES.map(textOf).join('\n');
  const paths = captures(text, /`((?:wasm|web|site|models|scripts|tests|bundling|shaders)\/[\w./-]+)/g);
  const { scripts } = JSON.parse(textOf('package.json'));
  expect(paths).toContain('scripts/python.sh');
  expect(paths.filter((path) => !existsSync(join(PROJECT, path)))).toEqual([]);
  expect(captures(text, /npm run ([\w:]+)/g).filter((name) => !(name in scripts))).toEqual([]);
});
