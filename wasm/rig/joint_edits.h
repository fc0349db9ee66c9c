#pragma once

#include <optional>
#include <span>

#include "anatomy/parts.h"
#include "anatomy/skeleton.h"
#include "volume/solid.h"

namespace marrow {

// One change to a skeleton. Joints go by name, and positions are in model space.
struct JointEdit {
  enum class Kind : uint8_t { Move, Add, Delete, Rename, Reparent, Limb };

  Kind kind = Kind::Move;
  std::string joint;
  std::string parent;  // of an added or reparented joint
  std::string child;   // above which an added joint is inserted; may be empty
  std::string name;    // the new one; an added joint is given one if it is empty
  Vec3 position = Vec3::Zero();
  bool mirrors = false;
  bool centres = false;
  std::optional<Vec3> view;    // centring then only slides along this direction
  bool takesChildren = false;  // when moved or deleted
  bool isTip = false;
  // A whole limb runs from `position` to `end`.
  LimbKind limb = LimbKind::Leg;
  Vec3 end = Vec3::Zero();
};

struct EditedSkeleton {
  Skeleton skeleton;
  std::vector<int> sources;  // by joint: its index before the edits, or -1 for an added one
};

// Bones keep pointing at their children, with the least change of roll, and twist bones stay on their limbs.
// Throws INVALID_ARGUMENT for an edit that names no joint or would break the tree.
EditedSkeleton editJoints(Skeleton skeleton, const Eigen::Matrix3f& bodyFrame, const Solid& solid,
                          std::span<const JointEdit> edits);

// By `trackNames`. Throws INVALID_ARGUMENT when there is none.
int jointNamed(const Skeleton& skeleton, const std::string& name);

}  // namespace marrow
