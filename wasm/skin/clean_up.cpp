#include "skin/clean_up.h"

#include "skin/bleed.h"
#include "skin/layers.h"
#include "skin/relax.h"
#include "skin/rigid_parts.h"

namespace marrow {

std::vector<Influences> cleanUp(const Solid& solid, const Layout& layout, const Sites& sites,
                                const std::vector<Influences>& onSites) {
  const Mesh& mesh = solid.proxy.mesh;
  std::vector<Influences> weights;
  weights.reserve(sites.of.size());
  for (const uint32_t site : sites.of) weights.push_back(onSites[site]);

  const Seams seams(mesh, layout, weights);
  dropBleed(layout, seams, weights);
  followLayers(solid, layout.topology, weights);
  weights = relax(mesh, layout, sites, seams, weights);
  holdRigidParts(solid, layout, weights);
  pinEyes(solid, layout, weights);
  return weights;
}

}  // namespace marrow
