#include "motion/pose.h"

#include <utility>

#include "motion/twist.h"

namespace marrow {

using Eigen::Quaternionf;

void resetTwists(const Skeleton& skeleton, Pose& pose) {
  const std::vector<Twist> twists = findTwists(skeleton);
  for (const Twist& twist : twists) pose.turns[twist.joint].setIdentity();
  driveTwists(skeleton, twists, pose.turns);
}

Posture::Posture(const Skeleton& skeleton, Pose pose)
    : skeleton_(&skeleton), pose_(std::move(pose)), places_(skeleton.size()), rotations_(skeleton.size()) {
  for (int joint = 0; std::cmp_less(joint, skeleton.size()); ++joint) place(joint);
}

Quaternionf Posture::carried(int joint) const {
  const int parent = skeleton()[joint].parent;
  return parent < 0 ? Quaternionf::Identity() : rotations_[parent];
}

Quaternionf Posture::bend(int joint) const {
  const Quaternionf& axes = skeleton()[joint].rotation;
  return axes * pose_.turns[joint] * axes.conjugate();
}

void Posture::setTurn(int joint, const Quaternionf& turn) {
  pose_.turns[joint] = turn.normalized();
  std::vector<bool> moves(places_.size());
  for (int below = joint; std::cmp_less(below, places_.size()); ++below) {
    const int parent = skeleton()[below].parent;
    moves[below] = below == joint || (parent >= 0 && moves[parent]);
    if (moves[below]) place(below);
  }
}

void Posture::setBend(int joint, const Quaternionf& bend) {
  const Quaternionf& axes = skeleton()[joint].rotation;
  setTurn(joint, axes.conjugate() * bend * axes);
}

void Posture::setRotation(int joint, const Quaternionf& rotation) {
  setBend(joint, carried(joint).conjugate() * rotation);
}

void Posture::shift(const Vec3& by) {
  pose_.offset += by;
  for (Vec3& position : places_) position += by;
}

void Posture::place(int joint) {
  const Joint& own = skeleton()[joint];
  rotations_[joint] = (carried(joint) * bend(joint)).normalized();
  places_[joint] = own.parent < 0
                       ? Vec3(own.position + pose_.offset)
                       : Vec3(places_[own.parent] +
                              rotations_[own.parent] * (own.position - skeleton()[own.parent].position));
}

}  // namespace marrow
