#pragma once

#include <string>
#include <vector>

#include "asset/own_skin.h"
#include "geometry/notice.h"
#include "gltf/open.h"

namespace marrow {

// The parts of a file's old rig that a new skeleton replaces. The flags have one entry per node.
struct OldRig {
  std::vector<bool> removed;  // joints, their tips, and armature nodes that hold nothing else
  std::vector<bool> lifted;   // sockets, meshes, cameras and lights that outlive their parent
  Notices notices;

  // Whether an animation channel goes with the rig.
  [[nodiscard]] bool owns(const Json& channel) const;
};

// By node: the joints that hold no weight and are no part of a body.
std::vector<bool> findSocketJoints(const Asset& asset, const OwnSkin& own);

// `staying` flags the placements that are not bound to the new skeleton, whose skins stay too. It may be
// empty. With `keepsSockets`, a joint that holds no weight and is no part of a body stays, as a plain node.
OldRig findOldRig(const Asset& asset, const std::vector<bool>& staying = {}, bool keepsSockets = false);

// Removes the old rig's animation channels, and the extensions that describe its joints.
void dropRigData(Document& document, const OldRig& rig);

}  // namespace marrow
