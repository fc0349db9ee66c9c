#pragma once

#include <span>

#include "asset/written_set.h"
#include "rig/move.h"

namespace marrow {

// The JSON of a placement's mesh, ready for a skinned node. Such a node's transform is ignored, so the
// vertices are moved to where `worlds` and then any move put them; those already there keep their accessors.
Json bakeMesh(Document& out, const Asset& asset, const Placement& placement, std::span<const WrittenSet> sets,
              std::span<const Transform> worlds, const Weights& weights, const Move* move,
              bool numbersVertices = false);

}  // namespace marrow
