import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import type { Input } from 'marrow-rig';
import { Quaternion, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { FIGURE } from './support/figure.js';
import { sharedRigger } from './support/inspect.js';
import {
  compressedPlyOf,
  plyHeader,
  plyOf,
  readPly,
  splatRowsOf,
  spzHeader,
  spzOf,
  zstdOf,
} from './support/splat-files.js';
import { covarianceOf, Scanner, type Splat, worstGap } from './support/splats.js';

const rigger = sharedRigger();
const SPLATS = new Scanner(1, 3).surface(FIGURE, 600);
const PLAIN = SPLATS.map((splat) => ({ ...splat, harmonics: splat.harmonics.slice(0, 1) }));

/** What Marrow read, by way of the PLY that it writes. */
async function reread(input: Input) {
  const character = await rigger.open(input);
  const root = { name: 'root', parent: -1, deforms: true };
  const { report } = await character.reweight(
    [{ ...root, position: [0, 1, 0], rotation: new Quaternion().toArray() }],
    { method: 'geometric' },
  );
  const splats = readPly(await character.export({ format: 'ply' }));
  character.dispose();
  return { splats, warnings: report.warnings };
}

// The tolerances are each format's rounding: of centres, of covariances as a share of the largest, and of colour.
test.each([
  ['a.ply', plyOf(SPLATS), SPLATS, 1e-6, 1e-5, 1e-6],
  ['ascii.ply', plyOf(SPLATS, 'ascii'), SPLATS, 1e-6, 1e-5, 1e-6],
  ['big.ply', plyOf(SPLATS, 'binary_big_endian'), SPLATS, 1e-6, 1e-5, 1e-6],
  ['a.compressed.ply', compressedPlyOf(SPLATS), SPLATS, 1e-3, 0.01, 0.016],
  ['a.splat', splatRowsOf(PLAIN), PLAIN, 1e-6, 0.03, 0.007],
  ['renamed.bin', splatRowsOf(PLAIN), PLAIN, 1e-6, 0.03, 0.007],
  ['1.spz', spzOf(SPLATS, 1), SPLATS, 1e-3, 0.2, 0.014],
  ['2.spz', spzOf(SPLATS, 2), SPLATS, 2e-4, 0.2, 0.014],
  ['3.spz', spzOf(SPLATS, 3), SPLATS, 2e-4, 0.07, 0.014],
  ['4.spz', spzOf(SPLATS, 4), SPLATS, 2e-4, 0.07, 0.014],
  ['a.zip', zipSync({ 'scan/a.spz': spzOf(PLAIN, 4) }), PLAIN, 2e-4, 0.07, 0.014],
])(
  '%s gives the splats that it holds, in their order',
  async (name, data, given, ofCentre, ofShape, ofColour) => {
    const { splats } = await reread({ name, data });
    const gap = (read: (splat: Splat) => number[]) => worstGap(splats.flatMap(read), given.flatMap(read));
    expect(gap(({ centre }) => [...centre])).toBeLessThan(ofCentre);
    expect(gap((splat) => covarianceOf(splat))).toBeLessThan(
      ofShape * Math.max(...given.map(({ scale }) => scale.x ** 2)),
    );
    expect(
      gap(({ harmonics, opacity }) => [opacity, ...harmonics.flatMap((each) => [...each])]),
    ).toBeLessThan(ofColour);
  },
);

test('splats that training left as NaN are hidden, and a fourth degree is dropped, each with a warning', async () => {
  const given = new Scanner(1, 4).surface(FIGURE, 600);
  given[0]?.centre.setX(Number.NaN);
  given[7]?.scale.setY(Number.POSITIVE_INFINITY);
  const { splats, warnings } = await reread(plyOf(given));
  expect(warnings.join()).toMatch(/above degree 3.*hidden: 2 /);
  expect(splats.flatMap(({ opacity }, index) => (opacity < 0.01 ? [index] : []))).toEqual([0, 7]);
  expect(splats[1]?.harmonics[15]?.distanceTo(given[1]?.harmonics[15] ?? new Vector3())).toBeLessThan(1e-6);
});

const cut = (bytes: Buffer) => bytes.subarray(0, bytes.length - 100);
const packedRows = (count: number) =>
  Buffer.concat([
    plyHeader('binary_little_endian', [['vertex', count, 'uchar', ['packed_position']]]),
    Buffer.alloc(count),
  ]);
const atOnePoint = PLAIN.map((splat) => ({ ...splat, centre: new Vector3(1, 2, 3) }));

test.each([
  ['a.ply', cut(plyOf(SPLATS)), 'INVALID_FILE', 'too short'],
  ['a.ply', cut(compressedPlyOf(SPLATS)), 'INVALID_FILE', 'too short'],
  ['a.splat', cut(splatRowsOf(PLAIN)), 'INVALID_FILE', 'cut short'],
  ['a.spz', cut(spzOf(SPLATS, 3)), 'INVALID_FILE', 'cut short'],
  ['a.spz', cut(spzOf(SPLATS, 4)), 'INVALID_FILE', 'cut short'],
  ['a.spz', gzipSync(spzHeader(2, 1000)), 'INVALID_FILE', 'cut short'],
  ['a.ply', packedRows(5_000_001), 'TOO_LARGE', '5 million splats'],
  ['a.spz', gzipSync(spzHeader(3, 5_000_001)), 'TOO_LARGE', '5 million splats'],
  ['a.spz', spzHeader(4, 2 ** 32 - 1), 'TOO_LARGE', '5 million splats'],
  [
    'a.spz',
    gzipSync(Buffer.concat([spzHeader(2, 100), Buffer.alloc(2 ** 25)])),
    'INVALID_FILE',
    'more than its header',
  ],
  [
    'a.spz',
    spzOf(PLAIN, 4, () => zstdOf(Array(40_000).fill(2 ** 17))),
    'INVALID_FILE',
    'more than its header',
  ],
  ['a.spz', spzHeader(5, 100), 'UNSUPPORTED_FORMAT', 'version 5'],
  ['a.ply.gz', gzipSync(plyOf(PLAIN)), 'UNSUPPORTED_FORMAT', 'Unpack it'],
  ['a.splat', Buffer.from('Not found'.padEnd(3200)), 'INVALID_FILE', 'not rows of splats'],
  ['a.splat', Buffer.from('<!DOCTYPE html>'), 'UNSUPPORTED_FORMAT', 'web page'],
  ['a.sog', Buffer.from('PK\x03\x04'), 'UNSUPPORTED_FORMAT', 'PLY or SPZ'],
  ['a.ply', plyOf(PLAIN.slice(0, 9)), 'NO_SURFACE', 'too few'],
  ['a.ply', plyOf(atOnePoint), 'NO_SURFACE', 'shape'],
])('case %#, %s, is refused with its name and cause', async (name, data, code, cause) => {
  await expect(rigger.open({ name, data })).rejects.toMatchObject({
    code,
    message: expect.stringMatching(`^${name}: .*${cause}`),
  });
});

test('no cut or wrong byte causes an internal error', async () => {
  const few = SPLATS.filter((_, index) => index % 8 === 0);
  const files = Object.entries({
    'a.ply': plyOf(few),
    'b.ply': compressedPlyOf(few),
    'a.splat': splatRowsOf(few),
    '3.spz': spzOf(few, 3),
    '4.spz': spzOf(few, 4),
  });
  const faults = fc.array(fc.tuple(fc.oneof(fc.nat(130), fc.nat()), fc.nat(255)), { maxLength: 6 });
  const property = fc.asyncProperty(
    fc.constantFrom(...files),
    faults,
    fc.option(fc.nat(), { freq: 2 }),
    async ([name, whole], changes, end) => {
      const data = Buffer.from(whole.subarray(0, end === null ? undefined : end % whole.length));
      for (const [at, value] of changes) data[at % whole.length] = value;
      const outcome = await rigger.open({ name, data }).then(
        (character) => character.dispose(),
        (error) => error,
      );
      expect(String(outcome?.code), outcome?.message).not.toMatch(/INTERNAL|OUT_OF_MEMORY/);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 150 });
});
