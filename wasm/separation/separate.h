#pragma once

#include <functional>

#include "geometry/appearance.h"
#include "geometry/mesh_changes.h"
#include "separation/separable.h"
#include "skin/assessment.h"

// Frees the parts that a generator fused to whatever they touched.
namespace marrow {

struct SeparationOptions {
  std::function<Appearance()> appearance;  // called at most once, before the first cut
  bool cutsLimbs = false;                  // and props and a base
  bool wasCut = false;                     // earlier, so that the limbs' weights must keep to their sides
  bool dropsBase = false;                  // which is cut off in any case
};

struct Separation {
  MeshChanges changes;
  std::vector<Flaw> cuts;
  std::vector<uint32_t> cutVertices;  // of the mesh
  // By vertex, those added too: the index of the base or the prop that it is of, or -1. Empty if there is
  // none.
  std::vector<int> rigidParts;
};

// `rigid` are any base, and then any props, which are put wholly on their hands. The weights gain those of
// the added vertices. Where no web would show, the mesh does not change.
Separation separate(const LabelledMesh& labelled, const Skeleton& skeleton, const Eigen::Matrix3f& bodyFrame,
                    std::span<const Separable> rigid, const SeparationOptions& options, Weights& weights);

}  // namespace marrow
