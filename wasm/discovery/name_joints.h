#pragma once

#include "discovery/discover.h"
#include "discovery/observations.h"

namespace marrow {

// Completes a pruned rig with tips, names, bone axes, and weights on the real vertices. It has no takes yet.
Discovered nameJoints(const DiscoveryInput& input, const Observations& observations, const GatedRig& rig);

}  // namespace marrow
