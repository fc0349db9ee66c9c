#include "pose/pose.h"

#include <utility>

#include "pose/twist.h"

namespace marrow {

using Eigen::Quaternionf;

void resetTwists(const Skeleton& skeleton, Pose& pose) {
  const std::vector<Twist> twists = findTwists(skeleton);
  for (const Twist& twist : twists) pose.rotations[twist.joint].setIdentity();
  driveTwists(skeleton, twists, pose.rotations);
}

Posture::Posture(const Skeleton& skeleton, Pose pose)
    : skeleton_(&skeleton), pose_(std::move(pose)), positions_(skeleton.size()), rotations_(skeleton.size()) {
  for (int joint = 0; std::cmp_less(joint, skeleton.size()); ++joint) update(joint);
}

Quaternionf Posture::carried(int joint) const {
  const int parent = skeleton()[joint].parent;
  return parent < 0 ? Quaternionf::Identity() : rotations_[parent];
}

Quaternionf Posture::bend(int joint) const {
  const Quaternionf& axes = skeleton()[joint].rotation;
  return axes * pose_.rotations[joint] * axes.conjugate();
}

void Posture::setLocalRotation(int joint, const Quaternionf& local) {
  pose_.rotations[joint] = local.normalized();
  std::vector<bool> moves(positions_.size());
  for (int below = joint; std::cmp_less(below, positions_.size()); ++below) {
    const int parent = skeleton()[below].parent;
    moves[below] = below == joint || (parent >= 0 && moves[parent]);
    if (moves[below]) update(below);
  }
}

void Posture::setBend(int joint, const Quaternionf& bend) {
  const Quaternionf& axes = skeleton()[joint].rotation;
  setLocalRotation(joint, axes.conjugate() * bend * axes);
}

void Posture::setRotation(int joint, const Quaternionf& rotation) {
  setBend(joint, carried(joint).conjugate() * rotation);
}

void Posture::shift(const Vec3& by) {
  pose_.offset += by;
  for (Vec3& position : positions_) position += by;
}

void Posture::update(int joint) {
  const Joint& own = skeleton()[joint];
  rotations_[joint] = (carried(joint) * bend(joint)).normalized();
  positions_[joint] = own.parent < 0
                          ? Vec3(own.position + pose_.offset)
                          : Vec3(positions_[own.parent] +
                                 rotations_[own.parent] * (own.position - skeleton()[own.parent].position));
}

}  // namespace marrow
