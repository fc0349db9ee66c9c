#pragma once

#include "anatomy/skeleton.h"
#include "skin/influences.h"
#include "volume/solid.h"

namespace marrow {

// How far two nearby points come apart when joints bend, in voxels a radian.
struct Pull {
  float length = 0;  // the root of the summed squares, over each joint bent alone about its worst axis
  int joint = -1;    // the one that pulls most
};

// A skeleton's joints in the solid's space, and how they are related.
class JointTree {
 public:
  static constexpr int kUnrelated = 255;

  JointTree(const Solid& solid, const Skeleton& skeleton);

  [[nodiscard]] int size() const { return static_cast<int>(parents_.size()); }
  [[nodiscard]] int parent(int joint) const { return parents_[joint]; }
  [[nodiscard]] int depth(int joint) const { return depths_[joint]; }
  [[nodiscard]] const Vec3& position(int joint) const { return positions_[joint]; }

  // Bones on the path between two joints, at most kUnrelated.
  [[nodiscard]] int hops(int a, int b) const { return hops_[std::max(a, b)][std::min(a, b)]; }
  // Whether turning `above` moves `joint`. A joint carries itself.
  [[nodiscard]] bool carries(int above, int joint) const {
    return hops(above, joint) == depths_[joint] - depths_[above] && hops(above, joint) < kUnrelated;
  }

  // Between two sets of weights at one point.
  [[nodiscard]] Pull pull(const Vec3& point, const Influences& a, const Influences& b) const;
  // The distance from a point to the farthest joint that moves one of two bones without the other.
  [[nodiscard]] float lever(const Vec3& point, int a, int b) const;

 private:
  std::vector<int> parents_;
  std::vector<int> depths_;
  std::vector<Vec3> positions_;
  std::vector<std::vector<uint8_t>> hops_;  // the lower triangle
};

}  // namespace marrow
