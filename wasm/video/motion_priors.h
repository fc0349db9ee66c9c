#pragma once

#include "pose/joint_limits.h"
#include "solver/quadratic.h"
#include "video/terms.h"
#include "video/visibility.h"

namespace marrow {

// Priors on the motion: smoothness, joint limits and planted feet. They supply the depth that one camera
// cannot observe.
class MotionPriors {
 public:
  // `visibility` is that of the bind pose.
  MotionPriors(const Visibility& visibility, const Terms& terms);

  void addToSkin(std::span<const Vec3> posed, std::span<Loss> losses) const;
  void addToJoints(const Pose& pose, Quadratic& quadratic) const;

  // The next pose, extrapolated from the last two.
  [[nodiscard]] const Pose& expected() const { return expected_; }
  [[nodiscard]] const Pose& last() const { return last_; }

  void advance(const Pose& pose, std::span<const Vec3> posed);

 private:
  struct Foothold {
    size_t point;
    Vec3 position;
  };

  void findFeet(const BodyParts& parts);

  const ProxyRig& proxyRig_;
  Camera camera_;
  Terms terms_;
  JointLimits limits_;  // by the proxy rig's joints
  Pose last_;
  Pose expected_;
  std::vector<Vec3> lastPosed_;
  float floor_ = 0;
  std::vector<Foothold> footholds_;
};

}  // namespace marrow
