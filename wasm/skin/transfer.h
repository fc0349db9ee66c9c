#pragma once

#include "skin/influences.h"
#include "skin/topology.h"
#include "skin/weights.h"

namespace marrow {

// Fills one vertex's zeroed slots. The first influence dropped is taken off those kept, so that there is no
// step where two change places.
void keepStrongest(Influences influences, std::span<uint16_t> joints, std::span<float> amounts);

// Carries influences from the proxy to the source's own vertices, and keeps the strongest `slots` on each.
Weights transferWeights(const Mesh& source, const Proxy& proxy, const Topology& topology,
                        const std::vector<Influences>& onProxy, int slots);

// The reverse: each proxy vertex takes the mean of the vertices it stands for.
std::vector<Influences> gatherWeights(const Proxy& proxy, const Weights& weights);

}  // namespace marrow
