#pragma once

#include "pose/ik.h"
#include "pose/mirror.h"

namespace marrow {

struct ReachOptions {
  std::optional<Vec3> pole;  // a point for the knee or the elbow to face
  bool plantsFeet = true;    // whether the feet stay put while the trunk moves
  bool isLimited = true;
};

// Poses one skeleton as a body: it knows which joints to rotate for a target, and how far they may go.
class Poser {
 public:
  // The body frame's columns are the body's left, up and front.
  Poser(Skeleton skeleton, const Eigen::Matrix3f& bodyFrame);

  [[nodiscard]] const Skeleton& skeleton() const { return skeleton_; }
  [[nodiscard]] const Eigen::Matrix3f& bodyFrame() const { return bodyFrame_; }
  [[nodiscard]] const BodyParts& parts() const { return parts_; }
  [[nodiscard]] const JointLimits& limits() const { return limits_; }
  [[nodiscard]] const Mirror& mirror() const { return mirror_; }

  // Brings any joint to a target with the limb or the trunk that carries it. The hips move the whole body.
  void reach(Posture& posture, int joint, const Vec3& target, const ReachOptions& options = {}) const;

  // Turns the neck, the head and the eyes. Throws WRONG_BODY for a skeleton with no head or spine.
  void lookAt(Posture& posture, const Vec3& target) const;

  void limit(Posture& posture) const;

  // Puts each foot where it is in `from`, and pulls the body back if they are out of reach.
  void plantFeet(Posture& posture, const Posture& from) const;
  // One foot, by its leg alone and whatever the limits.
  void plantFoot(Posture& posture, const LimbChain& leg, const Vec3& place,
                 const Eigen::Quaternionf& rotation) const;

 private:
  void reachWithLimb(Posture& posture, const JointLimits& limits, const LimbChain& limb, int joint,
                     const Vec3& target, const std::optional<Vec3>& pole) const;
  void placeFeet(Posture& posture, const JointLimits& limits, const Posture& from) const;
  void keepFeetInReach(Posture& posture, const Posture& from) const;
  [[nodiscard]] const LimbChain* limbThatMoves(int joint) const;
  [[nodiscard]] Vec3 gazeOf(int head) const;

  Skeleton skeleton_;
  Eigen::Matrix3f bodyFrame_;
  BodyParts parts_;
  JointLimits limits_;
  Mirror mirror_;
};

}  // namespace marrow
