#pragma once

#include "pose/joint_limits.h"
#include "solver/quadratic.h"
#include "video/terms.h"
#include "video/visibility.h"

namespace marrow {

// How bodies move, whatever a frame shows: smoothly, within their joints' limits, and on their feet. One
// camera sees little of depth, which these supply.
class MotionPriors {
 public:
  // The sight is of the bind pose.
  MotionPriors(const Visibility& visibility, const Terms& terms);

  void addToSkin(std::span<const Vec3> posed, std::span<Loss> losses) const;
  void addToJoints(const Pose& pose, Quadratic& quadratic) const;

  // Where the body would be if it went on as it is going.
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
  JointLimits limits_;  // by the puppet's joints
  Pose last_;
  Pose expected_;
  std::vector<Vec3> lastPosed_;
  float floor_ = 0;
  std::vector<Foothold> footholds_;
};

}  // namespace marrow
