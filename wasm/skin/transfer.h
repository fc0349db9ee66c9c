#pragma once

#include "geometry/proxy.h"
#include "skin/influences.h"
#include "skin/weights.h"

namespace marrow {

// Carries influences from the proxy to the source's own vertices, and keeps the strongest `slots` on each.
Weights transferWeights(const Mesh& source, const Proxy& proxy, const std::vector<Influences>& onProxy,
                        int slots);

}  // namespace marrow
