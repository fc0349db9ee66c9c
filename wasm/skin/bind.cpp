#include "skin/bind.h"

#include "skin/bone_heat.h"
#include "skin/transfer.h"

namespace marrow {

Weights bindSkin(const Mesh& mesh, const Solid& solid, const Skeleton& skeleton, int influences) {
  const std::vector<Prior> priors = geodesicPrior(solid, findBones(solid, skeleton));
  return transferWeights(mesh, solid.proxy, diffuseHeat(solid, skeleton, priors), influences);
}

}  // namespace marrow
