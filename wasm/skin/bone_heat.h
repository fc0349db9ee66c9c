#pragma once

#include "skin/geodesic_prior.h"

namespace marrow {

struct HeatSource {
  Influences influences;
  float blur = 1;  // about how far they spread, in voxels; above zero
};

// Whether heat crosses the edge between two vertices.
using Conducts = std::function<bool(uint32_t, uint32_t)>;

// Spreads one source per proxy vertex over the surface, with one sparse factorisation.
std::vector<Influences> diffuse(const Mesh& mesh, const Topology& topology, const JointTree& tree,
                                const std::vector<HeatSource>& sources, const Conducts& conducts);

// Bone heat: Baran and Popovic 2007. Unlike the paper, every vertex is heated, by the geodesic prior rather
// than by the nearest visible bone, so no shell can make the system singular.
std::vector<Influences> boneHeat(const Solid& solid, const Topology& topology, const JointTree& tree,
                                 const std::vector<Prior>& priors);

}  // namespace marrow
