#pragma once

#include "discovery/discover.h"
#include "discovery/study.h"

namespace marrow {

// Makes a whole rig of a pruned one: tips, names, bone axes, and weights on the real vertices. It has no
// takes yet.
Discovered christen(const Specimen& specimen, const Study& study, const GatedRig& rig);

}  // namespace marrow
