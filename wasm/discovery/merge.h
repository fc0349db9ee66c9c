#pragma once

#include "discovery/observations.h"

namespace marrow {

// A hinge that lies between two candidates keeps both gates open, as neither fits it alone. This tries one
// joint between them, and keeps it where the loss rises by less than the price of a joint.
void mergeJoints(const Observations& observations, GatedRig& rig);

}  // namespace marrow
