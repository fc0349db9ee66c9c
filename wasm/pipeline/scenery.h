#pragma once

#include "pipeline/model.h"

// What is not the character stays where it is, on a joint of its own. A file's own skeleton may have none,
// and then it follows the root.
namespace marrow {

// `isBase` is by vertex of the rig's mesh.
void pinBase(Model& model, const std::vector<bool>& isBase, Rig& rig);

// A scan's floor and floaters.
void pinScenery(Model& model, Rig& rig);

}  // namespace marrow
