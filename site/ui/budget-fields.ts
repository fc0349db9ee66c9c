import type { OutputFormat, OutputOptions } from 'marrow-rig';
import type { Dom } from '../shell/dom.ts';

const BYTES = ['byte', 'kilobyte', 'megabyte', 'gigabyte'];

export function describeSize({ bytes, triangles }: { bytes: number; triangles: number }): string {
  const power = Math.min(Math.floor(Math.log10(bytes) / 3), BYTES.length - 1);
  const size = (bytes / 1000 ** power).toLocaleString('en', {
    style: 'unit',
    unit: BYTES[power],
    maximumSignificantDigits: 3,
  });
  return triangles > 0 ? `${triangles.toLocaleString('en')} triangles, ${size}` : size;
}

/** Shows those of Export's fields for a lighter file that suit a format, and gives what they say. */
export function readBudget({ byId }: Dom, format: OutputFormat): OutputOptions {
  const field = (name: string) => byId<HTMLInputElement>(`budget-${name}`);
  const numberIn = (name: string) => Number(field(name).value) || undefined;
  const fields = byId<HTMLFieldSetElement>('budget-fields');
  fields.hidden = fields.disabled = format === 'ply';
  byId('budget-lods-row').hidden = format === 'vrm';
  byId('budget-compress-row').hidden = format !== 'glb';
  if (format === 'ply') return {};
  return {
    triangles: numberIn('triangles'),
    textureSize: numberIn('texture'),
    lods: format === 'vrm' ? undefined : numberIn('lods'),
    compress: format === 'glb' && field('compress').checked,
  };
}
