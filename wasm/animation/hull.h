#pragma once

#include <span>

#include "pose/pose.h"
#include "skin/weights.h"

namespace marrow {

// The few vertices of a skinned mesh that can be its lowest, so that a pose is cheap to test against
// the floor.
class Hull {
 public:
  Hull() = default;

  // `neutral` has taken the bind pose to the one that later postures start from. Joints flagged in
  // `isSole` keep more vertices. Without a mesh, the joints stand for it.
  Hull(const Skeleton& bind, const Posture& neutral, std::span<const Vec3> positions, const Weights& weights,
       const std::vector<bool>& isSole);

  // Those that the joints hold most strongly, posed.
  [[nodiscard]] std::vector<Vec3> pointsOf(const Posture& posture, std::span<const int> joints) const;

  // Infinite when there are none.
  [[nodiscard]] float lowest(const Posture& posture, std::span<const int> joints) const;

 private:
  struct Pull {
    int joint = 0;
    float weight = 0;
    Vec3 offset;  // from the joint
  };

  std::vector<std::vector<std::vector<Pull>>> held_;  // by joint, then by vertex
};

}  // namespace marrow
