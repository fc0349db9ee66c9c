#pragma once

#include "discovery/observations.h"

namespace marrow {

// A hinge that lies between two candidates keeps both gates open, as neither can do without the other where
// they stand. This tries one joint between them, and keeps it where that saves the price of the second.
void mergeJoints(const Observations& observations, GatedRig& rig);

}  // namespace marrow
