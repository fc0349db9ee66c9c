#pragma once

#include "skin/cleanup/seams.h"

namespace marrow {

// Removes each patch of a joint's weight that has jumped a gap or a fused seam to a part that is not its own:
// from a hand to a thigh, from finger to finger, or from the chest to the chin.
void dropBleed(const Layout& layout, const Seams& seams, std::vector<Influences>& weights);

}  // namespace marrow
