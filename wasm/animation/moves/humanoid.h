#pragma once

#include "animation/footing.h"
#include "animation/moves/arm.h"

namespace marrow {

// Fits a move to a humanoid.
class HumanoidPoser {
 public:
  HumanoidPoser(const Actor& actor, float armSpacing);

  // The keyframe comes in the neutral pose.
  void pose(Keyframe& keyframe, const Moment& now) const;

 private:
  // A joint's flesh, as a point.
  struct Mass {
    int joint = 0;
    Vec3 offset;
    float share = 0;
  };

  [[nodiscard]] Vec3 homeOf(size_t leg, float narrowing) const;
  [[nodiscard]] Vec3 centreOf(const Posture& posture) const;
  void poseTrunk(Posture& posture, const Moment& now) const;
  void restHead(Posture& posture) const;
  void keepBalance(Keyframe& keyframe, float share) const;

  const Actor& actor_;
  float armSpacing_;
  std::array<ArmPoser, 2> arms_;
  std::array<float, 2> soles_{};  // by leg: how far the foot reaches inward from its ankle
  std::vector<Mass> masses_;
  std::vector<int> trunk_;
};

}  // namespace marrow
