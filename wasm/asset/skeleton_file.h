#pragma once

#include "asset/own_skin.h"

namespace marrow {

struct SkeletonFile {
  Skeleton skeleton;  // in its bind pose, or without a mesh in that of the nodes. A socket does not deform
  // The rotation and scale of the nodes above the root, which the skeleton's own clips count on.
  Eigen::Matrix3d armature = Eigen::Matrix3d::Identity();
};

// Only `skin.joints`, `skeleton`, `slots` and `worlds` are set, in the pose of the nodes.
// Throws NO_SKELETON unless there are two joints.
OwnSkin readJoints(const Asset& asset);

// The rotation and scale of the nodes above the root.
Eigen::Matrix3d armatureOf(const Asset& asset, const OwnSkin& own);

// The joints of a document's skin, which needs no mesh. Without a skin, its nodes that hold nothing.
// Throws NO_SKELETON when there are none.
SkeletonFile readSkeletonFile(Document document);

}  // namespace marrow
