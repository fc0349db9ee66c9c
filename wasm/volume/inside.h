#pragma once

#include "volume/voxelize.h"

namespace marrow {

// Marks the empty cells that the walls enclose. A hole in the walls only dents the result.
void markInside(Occupancy& occupancy);

}  // namespace marrow
