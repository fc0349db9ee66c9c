#pragma once

#include "skin/geodesic_prior.h"

namespace marrow {

// Bone heat: Baran and Popovic 2007. Diffuses the priors over the proxy's surface.
std::vector<Influences> diffuseHeat(const Solid& solid, const Skeleton& skeleton,
                                    const std::vector<Prior>& priors);

}  // namespace marrow
