#pragma once

#include "skin/topology.h"

namespace marrow {

// The proxy vertices that the network sees. Each stands for a connected patch around it.
struct Sites {
  std::vector<uint32_t> vertices;
  std::vector<uint32_t> of;  // by proxy vertex
  std::vector<float> areas;  // of each patch
};

// At most `budget`: every vertex if that fits, else spaced in proportion to `spacing`, which is by vertex.
Sites chooseSites(const Mesh& mesh, const Topology& topology, std::span<const float> spacing, size_t budget);

}  // namespace marrow
