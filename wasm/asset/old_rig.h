#pragma once

#include <string>
#include <vector>

#include "geometry/notice.h"
#include "gltf/open.h"

namespace marrow {

// The parts of a file's old rig that a new skeleton replaces. The flags have one entry per node.
struct OldRig {
  std::vector<bool> removed;  // joints, their tips, and armature nodes that hold nothing else
  std::vector<bool> lifted;   // meshes, cameras and lights that outlive their parent, and become roots
  Notices notices;

  // Whether an animation channel goes with the rig.
  [[nodiscard]] bool owns(const Json& channel) const;
};

OldRig findOldRig(const Asset& asset);

// Removes the old rig's animation channels, and the extensions that describe its joints.
void dropRigData(Document& document, const OldRig& rig);

}  // namespace marrow
