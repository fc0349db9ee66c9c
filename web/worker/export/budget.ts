/** meshoptimizer, as the core's `Budget` calls it. */
import type { OutputSettings } from '../../api/settings.js';
import type { Budget } from '../../core/marrow.js';

// Of meshoptimizer's `vertex_lock`: a seam stays, though its vertices may collapse along it.
const PROTECT = 2;
// Of `SimplifierInput.seams`.
const [BETWEEN_UVS, BETWEEN_PRIMITIVES] = [1, 2];

/**
 * Each goes on from the last, up to an error that is a share of the model's size. Pruning drops pieces smaller
 * than that. An atlas of many islands can have more seams than the budget has edges, and then some must go.
 */
const ATTEMPTS = [
  { kept: BETWEEN_UVS, error: 0.02, flags: ['Prune'] },
  { kept: BETWEEN_UVS, error: 0.06, flags: [] },
  { kept: BETWEEN_PRIMITIVES, error: 0.06, flags: ['Prune'] },
  { kept: BETWEEN_PRIMITIVES, error: 1, flags: [] },
] as const;

export async function loadBudget({ triangles, lods, compress }: OutputSettings): Promise<Budget | undefined> {
  if (!triangles && !lods && !compress) return undefined;
  const [{ MeshoptSimplifier: simplifier }, { MeshoptEncoder: encoder }] = await Promise.all([
    import('meshoptimizer/simplifier'),
    import('meshoptimizer/encoder'),
  ]);
  await Promise.all([simplifier.ready, encoder.ready]);
  return {
    triangles,
    lods,
    compress,
    simplify({ positions, features, seams, indices, triangles: most }) {
      const weights = Array<number>(features.length / seams.length).fill(1);
      for (const { kept, error, flags } of ATTEMPTS) {
        if (indices.length <= 3 * most) break;
        const locks = seams.map((seam) => (seam >= kept ? PROTECT : 0));
        [indices] = simplifier.simplifyWithAttributes(
          indices,
          positions,
          3,
          features,
          weights.length,
          weights,
          locks,
          3 * most,
          error,
          ['Permissive', ...flags],
        );
      }
      if (indices.length === 0) return indices;
      // It also numbers the vertices anew, which the core does for each primitive.
      const [numbers, count] = encoder.reorderMesh(indices, true, compress === true);
      const sources = new Uint32Array(count);
      for (const [source, number] of numbers.entries()) if (number < count) sources[number] = source;
      return indices.map((number) => sources[number] as number);
    },
    encode: ({ bytes, stride, mode }) => encoder.encodeGltfBuffer(bytes, bytes.length / stride, stride, mode),
  };
}
