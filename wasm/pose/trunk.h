#pragma once

#include "pose/skeleton_analysis.h"

namespace marrow {

// Claims the hips, the spine, the neck, the head and the jaw. A humanoid's names give its limbs too.
void findTrunk(SkeletonAnalysis& analysis);

}  // namespace marrow
