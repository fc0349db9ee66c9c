#pragma once

#include <optional>

#include "anatomy/joint_names.h"
#include "pose/limbs.h"

namespace marrow {

// A skeleton's measures, and the parts found in it so far. The steps of `findBodyParts` share it.
struct SkeletonAnalysis {
  // The skeleton must outlive it.
  SkeletonAnalysis(const Skeleton& joints, const Eigen::Matrix3f& bodyFrame);

  [[nodiscard]] float distance(int a, int b) const { return (positions[a] - positions[b]).norm(); }
  [[nodiscard]] float heightOf(int joint) const { return positions[joint].y() - bounds.min().y(); }
  [[nodiscard]] float offCentre(int joint) const {
    return positions[joint].x() - positions[parts.trunk.hips].x();
  }
  // Whether a limb that ends at this joint may stand.
  [[nodiscard]] bool isLow(int joint) const;
  // The child that continues a chain: one of the same name, or else the one that reaches furthest.
  [[nodiscard]] int nextOf(int joint) const;
  [[nodiscard]] int lastOf(int joint) const;

  void claimUpFrom(int joint);
  void addLimb(LimbChain limb);

  const Skeleton& skeleton;
  int count;
  std::vector<Vec3> positions;  // along the body's left, up and front
  std::vector<Part> named;
  std::vector<std::vector<int>> children;  // without twist bones and IK handles
  std::vector<float> reaches;              // along the bones, to the farthest joint below
  std::vector<bool> claimed;               // by a part, or as a helper
  Box bounds;
  float size = 0;  // the longest side of the bounds
  BodyParts parts;
};

}  // namespace marrow
