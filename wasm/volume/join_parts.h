#pragma once

#include "volume/voxelize.h"

namespace marrow {

// Leaves one connected piece: crumbs adrift are erased, and the other loose parts are joined by thin
// bridges across their narrowest gaps. Returns the widest gap bridged, in cells.
float joinParts(Occupancy& occupancy);

}  // namespace marrow
