/** Writes what an edit changes into the attributes of a mesh that was exported `numbered`. */
import type { Weights } from 'marrow-rig';
import { BufferAttribute, type BufferGeometry, DynamicDrawUsage } from 'three';

const NUMBERS = '_vertex_number';

export const isNumbered = (geometry: BufferGeometry) => geometry.hasAttribute(NUMBERS);

export const numbersOf = (geometry: BufferGeometry) => geometry.getAttribute(NUMBERS);

/** The file's own attribute may be narrow or shared, so the first write replaces it. */
function writable(
  geometry: BufferGeometry,
  name: string,
  Values: typeof Float32Array | typeof Uint16Array,
  size: number,
) {
  let attribute = geometry.getAttribute(name) as BufferAttribute | undefined;
  if (attribute?.usage !== DynamicDrawUsage) {
    attribute = new BufferAttribute(new Values(size * numbersOf(geometry).count), size);
    // Only this frees the buffer that is replaced.
    geometry.dispose();
    geometry.setAttribute(name, attribute.setUsage(DynamicDrawUsage));
  }
  attribute.needsUpdate = true;
  return attribute.array;
}

/** Three.js skins with the strongest four. */
export function writeWeights(
  geometry: BufferGeometry,
  { influences, skinIndices, skinWeights }: Weights,
): void {
  const numbers = numbersOf(geometry);
  const joints = writable(geometry, 'skinIndex', Uint16Array, 4);
  const amounts = writable(geometry, 'skinWeight', Float32Array, 4);
  for (let row = 0; row < numbers.count; row++) {
    const first = influences * numbers.getX(row);
    let sum = 0;
    for (let slot = 0; slot < 4; slot++) sum += skinWeights[first + slot] as number;
    for (let slot = 0; slot < 4; slot++) {
      joints[4 * row + slot] = skinIndices[first + slot] as number;
      amounts[4 * row + slot] = (skinWeights[first + slot] as number) / sum;
    }
  }
}

export function writeSelection(geometry: BufferGeometry, selection: ReadonlySet<number>): void {
  const numbers = numbersOf(geometry);
  const flags = writable(geometry, 'selected', Float32Array, 1);
  for (let row = 0; row < numbers.count; row++) flags[row] = Number(selection.has(numbers.getX(row)));
}
