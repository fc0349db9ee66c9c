#include "animation/inbetweens.h"

namespace marrow {
namespace {

// Shares of the distance from the hip to the foot.
constexpr float kPlanted = 0.03f;
constexpr float kUnseen = 0.002f;

constexpr float kRate = 30;  // a second
constexpr float kMostSteps = 60;

Pose blend(Pose from, const Pose& to, float share) {
  for (size_t joint = 0; joint < from.rotations.size(); ++joint)
    from.rotations[joint] = from.rotations[joint].slerp(share, to.rotations[joint]);
  from.offset += share * (to.offset - from.offset);
  return from;
}

}  // namespace

std::vector<Inbetween> holdPlantedFeet(const Poser& poser, const Pose& from, const Pose& to, float seconds) {
  const Skeleton& skeleton = poser.skeleton();
  const Posture first(skeleton, from);
  const Posture last(skeleton, to);
  const Posture middle(skeleton, blend(from, to, 0.5f));
  std::vector<const LimbChain*> legs;
  for (const LimbChain& leg : poser.parts().limbs) {
    if (leg.kind != LimbKind::Leg || !leg.isJointed()) continue;
    const int foot = leg.joints[leg.end];
    const float length = (skeleton[foot].position - skeleton[leg.joints[leg.upper]].position).norm();
    const float drift = (middle.at(foot) - (first.at(foot) + last.at(foot)) / 2).norm();
    if ((first.at(foot) - last.at(foot)).norm() < kPlanted * length && drift > kUnseen * length)
      legs.push_back(&leg);
  }
  std::vector<Inbetween> poses;
  const int steps = legs.empty() ? 0 : static_cast<int>(std::min(std::round(seconds * kRate), kMostSteps));
  for (int step = 1; step < steps; ++step) {
    const float share = static_cast<float>(step) / static_cast<float>(steps);
    Posture posture(skeleton, blend(from, to, share));
    for (const LimbChain* leg : legs) {
      const int foot = leg->joints[leg->end];
      poser.plantFoot(posture, *leg, first.at(foot) + share * (last.at(foot) - first.at(foot)),
                      first.rotation(foot).slerp(share, last.rotation(foot)));
    }
    poses.push_back({share, posture.pose()});
  }
  return poses;
}

}  // namespace marrow
