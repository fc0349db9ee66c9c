#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/open.h"
#include "skeleton/skeleton.h"

namespace marrow {

// An asset's first skin in the pose that its mesh was modelled in, which is where weights belong.
struct OwnSkin {
  Skeleton skeleton;
  std::vector<uint16_t> slots;    // each joint's place in the file's skin
  std::vector<Transform> worlds;  // of every node, in that pose
  // From the space of the file's inverse binds to world space. None when they are of no use, and the
  // nodes' own pose is the bind pose.
  std::optional<Transform> fromBindSpace;
  std::optional<Mesh> mesh;  // none when the nodes rest in that pose, so the asset's mesh serves
  std::vector<std::string> warnings;
};

// Throws NO_SKELETON when the asset has no skin.
OwnSkin readOwnSkin(const Asset& asset);

}  // namespace marrow
