#pragma once

#include "asset/own_skin.h"

namespace marrow {

struct SkeletonFile {
  Skeleton skeleton;  // in the pose of the nodes
  // The rotation and scale of the nodes above the root, which the skeleton's own clips count on.
  Eigen::Matrix3d armature = Eigen::Matrix3d::Identity();
};

// Only `skin.joints`, `skeleton`, `slots` and `worlds` are set, in the pose of the nodes.
// Throws NO_SKELETON unless there are two joints.
OwnSkin readJoints(const Asset& asset);

// The joints of a document's skin, which needs no mesh. Without a skin, its nodes that hold nothing.
// Throws NO_SKELETON when there are none.
SkeletonFile readSkeletonFile(Document document);

}  // namespace marrow
