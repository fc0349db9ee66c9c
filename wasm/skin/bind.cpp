#include "skin/bind.h"

#include "skin/bone_heat.h"
#include "skin/cleanup/rigid_parts.h"
#include "skin/transfer.h"

namespace marrow {

Weights bindSkin(const Mesh& mesh, const Solid& solid, const Skeleton& skeleton, int influences) {
  const Layout layout(solid, skeleton);
  const std::vector<Prior> priors = geodesicPrior(solid, layout.topology, layout.bones);
  std::vector<Influences> heat = boneHeat(solid, layout.topology, layout.tree, priors);
  pinEyes(solid, layout, heat);
  return transferWeights(mesh, solid.proxy, layout.topology, heat, influences);
}

}  // namespace marrow
