#pragma once

#include <array>
#include <span>
#include <vector>

#include "pose/pose.h"
#include "skin/influences.h"

// Pose fitting works in canonical space: +X left, +Y up, +Z front, and the body about one unit across, around
// the origin. Every joint's bind axes there are the identity.
namespace marrow {

// Each joint's transform from the bind pose.
using Bones = std::vector<Eigen::Isometry3f>;

Bones bonesOf(const Skeleton& skeleton, const Pose& pose);

// A surface point with its skinning weights.
struct SkinnedPoint {
  static constexpr size_t kSlots = 4;

  Vec3 rest = Vec3::Zero();
  std::array<Influence, kSlots> influences{};  // strongest first, summing to one

  [[nodiscard]] int owner() const { return influences[0].joint; }

  [[nodiscard]] Influences all() const {
    Influences each;
    for (const auto& [joint, amount] : influences) each.offer(joint, amount);
    return each;
  }

  [[nodiscard]] Vec3 posed(const Bones& bones) const {
    Vec3 sum = Vec3::Zero();
    for (const auto& [joint, amount] : influences) {
      if (amount > 0) sum += amount * (bones[joint] * rest);
    }
    return sum;
  }
};

SkinnedPoint skinnedPointAt(const Vec3& rest, const Influences& influences);

// Moves each joint's weight to `jointMap[joint]`, or to the first joint where that is -1.
SkinnedPoint remapJoints(const SkinnedPoint& skinned, std::span<const int> jointMap);

std::vector<Vec3> posePoints(std::span<const SkinnedPoint> skinnedPoints, const Bones& bones);

// A cost near one point, to second order: moving it by d adds d.metric.d / 2 - force.d.
struct Loss {
  float cost = 0;
  Vec3 force = Vec3::Zero();
  Eigen::Matrix3f metric = Eigen::Matrix3f::Zero();

  void add(const Loss& other, float weight) {
    cost += weight * other.cost;
    force += weight * other.force;
    metric += weight * other.metric;
  }
};

// The data term of one frame: a posed mesh or a video frame. A generative prior would be a third kind, whose
// forces are the gradient of its score.
class Evidence {
 public:
  Evidence() = default;
  Evidence(const Evidence&) = delete;
  Evidence& operator=(const Evidence&) = delete;
  virtual ~Evidence() = default;

  // One for each posed point of the skin.
  [[nodiscard]] virtual std::vector<Loss> losses(std::span<const Vec3> posed) = 0;
};

}  // namespace marrow
