#pragma once

#include "anatomy/skeleton.h"

namespace marrow {

using Rotations = std::vector<Eigen::Quaternionf>;

struct Pose {
  std::vector<Eigen::Quaternionf> rotations;  // local: one per joint, about its own bind axes
  Vec3 offset = Vec3::Zero();                 // of every root, in model space
};

inline Pose bindPose(const Skeleton& skeleton) {
  return {std::vector(skeleton.size(), Eigen::Quaternionf::Identity())};
}

// Recomputes each twist bone's rotation from its limb's.
void resetTwists(const Skeleton& skeleton, Pose& pose);

// A pose with its forward kinematics kept up to date. Everything is in model space.
class Posture {
 public:
  // The skeleton must outlive the posture.
  Posture(const Skeleton& skeleton, Pose pose);

  [[nodiscard]] const Skeleton& skeleton() const { return *skeleton_; }
  [[nodiscard]] const Pose& pose() const { return pose_; }
  [[nodiscard]] const Vec3& at(int joint) const { return positions_[joint]; }
  // Away from the bind pose.
  [[nodiscard]] const Eigen::Quaternionf& rotation(int joint) const { return rotations_[joint]; }
  // The rotation inherited from the parent.
  [[nodiscard]] Eigen::Quaternionf carried(int joint) const;
  // The joint's own rotation, about the model's axes in the bind pose.
  [[nodiscard]] Eigen::Quaternionf bend(int joint) const;

  // Each of these carries the joint's descendants along.
  void setLocalRotation(int joint, const Eigen::Quaternionf& local);
  void setBend(int joint, const Eigen::Quaternionf& bend);
  void setRotation(int joint, const Eigen::Quaternionf& rotation);
  void rotate(int joint, const Eigen::Quaternionf& by) { setRotation(joint, by * rotations_[joint]); }
  void shift(const Vec3& by);

 private:
  void update(int joint);

  const Skeleton* skeleton_;
  Pose pose_;
  std::vector<Vec3> positions_;
  std::vector<Eigen::Quaternionf> rotations_;
};

}  // namespace marrow
