#pragma once

#include "skin/influences.h"
#include "skin/topology.h"

namespace marrow {

// Gives a shell that lies closely over others, as clothes do, the weights of the surface beneath it, so that
// the body does not poke through.
void followLayers(const Solid& solid, const Topology& topology, std::vector<Influences>& weights);

}  // namespace marrow
