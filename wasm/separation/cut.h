#pragma once

#include "geometry/appearance.h"
#include "separation/boundary.h"
#include "volume/solid.h"

namespace marrow {

// Opens the mesh along these runs, and closes each side with a patch of its own, which is flat unless
// `isRounded`. The part gets the new vertices. `isInside` is by face, and grows with them.
void cutAlong(CutMesh& cut, std::span<const BoundaryRun> runs, const Solid& solid,
              const Appearance& appearance, bool isRounded, std::vector<bool>& isInside);

}  // namespace marrow
