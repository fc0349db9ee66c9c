#include "skin/cleanup/clean_up.h"

#include "skin/cleanup/bleed.h"
#include "skin/cleanup/layers.h"
#include "skin/cleanup/relax.h"
#include "skin/cleanup/rigid_parts.h"

namespace marrow {

std::vector<Influences> cleanUp(const Solid& solid, const Layout& layout, const Sites& sites,
                                std::vector<Influences> weights) {
  const Mesh& mesh = solid.proxy.mesh;
  const Seams seams(mesh, layout, weights);
  dropBleed(layout, seams, weights);
  followLayers(solid, layout.topology, weights);
  weights = relax(mesh, layout, sites, seams, weights);
  holdRigidParts(solid, layout, weights);
  pinEyes(solid, layout, weights);
  return weights;
}

}  // namespace marrow
