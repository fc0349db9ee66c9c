#pragma once

#include <string_view>

#include "anatomy/skeleton.h"

namespace marrow {

// One of Mixamo's 52 bones or 13 tips. Directions hold in a T-pose with +Y up, +Z front and +X left.
struct StandardBone {
  std::string name;  // with its `mixamorig:` prefix
  int parent = -1;   // precedes this bone
  Vec3 along;        // the bone's +Y
  Vec3 facing;       // its +Z: forward on the spine and legs, down on arms and fingers, up on feet
  bool isTip = false;
  int twin = -1;  // the same bone on the other side, or itself
};

const std::vector<StandardBone>& standardBones();

// The index of a bone by its name, with or without the prefix; -1 for any other name.
int findStandardBone(std::string_view name);

// The rotation that takes +Y to `along`, and +Z as near to `facing` as it can.
Eigen::Quaternionf boneRotation(const Vec3& along, const Vec3& facing);

}  // namespace marrow
