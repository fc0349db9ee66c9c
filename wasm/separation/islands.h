#pragma once

#include "separation/cut_mesh.h"

namespace marrow {

// The faces of the small pieces that have the label `side` and touch the other: those with less than `least`
// of the largest such piece's area. A whole shell, such as a shield that has been cut free, touches nothing,
// and so is no measure of the arm that holds it. `boundary` has at least the points that are on both sides.
std::vector<uint32_t> findIslands(const CutMesh& cut, const std::vector<bool>& isInside,
                                  std::span<const uint32_t> boundary, bool side, float least);

}  // namespace marrow
