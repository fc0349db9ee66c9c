#pragma once

#include <optional>
#include <span>

#include "anatomy/name_styles.h"
#include "skin/weights.h"

// The bones and axes that engines expect of a humanoid, and the way back to Mixamo's. A body frame's columns
// are the body's left, up and front.
namespace marrow {

// A skeleton and its weights, while joints are added and removed.
struct EditableRig {
  Skeleton skeleton;
  Weights weights;
  std::vector<int> sources;  // for each joint, its index at the start, or -1

  EditableRig(Skeleton joints, Weights skin);

  // Call after appending joints or changing parents. Orders the joints depth first, and drops the flagged
  // ones, whose weights and children pass to their parents.
  void tidy(const std::vector<bool>& dropped = {});
};

// Gives a standard skeleton the axes of Godot's humanoid profile.
void setGodotAxes(Skeleton& skeleton, const Eigen::Quaternionf& bodyFrame);

// Gives a standard skeleton, which has its floor root and any twist bones, the UE5 mannequin's names, further
// bones and axes.
void makeMannequin(EditableRig& rig, std::span<const Vec3> positions, const Eigen::Quaternionf& bodyFrame);

// Whether it is one of the mannequin's bones that hang from the root beside the hips.
bool isRootMarker(std::string_view name);

// The joint that one of the mannequin's IK bones stays on, or -1 for any other joint.
int findIkLeader(const Skeleton& skeleton, int joint);

// By Mixamo's names. Only the fingers and the tips may be missing, but other joints may lie between.
bool hasStandardBones(const Skeleton& skeleton);

// Undoes a style, a floor root, twist bones and the mannequin, and returns that style. None, with the rig as
// it was, unless that leaves Mixamo's skeleton.
std::optional<NameStyle> makeStandard(EditableRig& rig);

}  // namespace marrow
