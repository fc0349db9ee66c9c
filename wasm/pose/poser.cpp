#include "pose/poser.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "anatomy/joint_names.h"
#include "anatomy/roles.h"
#include "geometry/error.h"
#include "geometry/shortest_arc.h"
#include "pose/hinges.h"

namespace marrow {
namespace {

using Eigen::AngleAxisf;
using Eigen::Quaternionf;

constexpr int kRounds = 8;               // for a goal that moves with the joints that seek it
constexpr float kMaxEyeRotation = 0.5f;  // radians

void rotateWithinLimit(Posture& posture, const JointLimits& limits, int joint, const Quaternionf& rotation) {
  posture.setBend(joint, limits[joint].clamp(posture.carried(joint).conjugate() * rotation));
}

// A rotation about `up` after a nod, so that the head does not tilt.
Quaternionf levelRotation(const Vec3& from, const Vec3& to, const Vec3& up) {
  const Vec3 fromSide = from.cross(up);
  const Vec3 toSide = to.cross(up);
  const Quaternionf yaw(AngleAxisf(std::atan2(up.dot(fromSide.cross(toSide)), fromSide.dot(toSide)), up));
  return shortestArc(yaw * from, to) * yaw;
}

}  // namespace

Poser::Poser(Skeleton skeleton, const Eigen::Matrix3f& bodyFrame)
    : skeleton_(std::move(skeleton)),
      bodyFrame_(bodyFrame),
      parts_(findBodyParts(skeleton_, bodyFrame)),
      limits_(findJointLimits(skeleton_, parts_, bodyFrame)),
      mirror_(skeleton_, parts_, limits_, bodyFrame.col(0)) {}

// The innermost limb with a joint above this one.
const LimbChain* Poser::limbThatMoves(int joint) const {
  const LimbChain* found = nullptr;
  for (const LimbChain& limb : parts_.limbs) {
    const int first = limb.joints[0];
    if (first != joint && carries(skeleton_, first, joint) && (found == nullptr || first > found->joints[0]))
      found = &limb;
  }
  return found;
}

void Poser::reachWithLimb(Posture& posture, const JointLimits& limits, const LimbChain& limb, int joint,
                          const Vec3& target, const std::optional<Vec3>& pole) const {
  const int end = limb.joints[limb.end];
  const Quaternionf sole = posture.rotation(end);
  const bool movesEnd = carries(skeleton_, end, joint);
  if (movesEnd && limb.isJointed()) {
    const float nearEnough = 1e-4f * (posture.at(end) - posture.at(limb.joints[limb.upper])).norm();
    for (int round = 0; round < kRounds; ++round) {
      const Vec3 beyond = posture.at(joint) - posture.at(end);
      reachWithHinges(posture, limits, limb, target - beyond, pole);
      if (limb.kind == LimbKind::Leg) rotateWithinLimit(posture, limits, end, sole);
      if ((posture.at(joint) - posture.at(end) - beyond).norm() <= nearEnough) break;
    }
    return;
  }
  std::vector<int> chain;
  for (const int link : limb.joints) {
    if (link != joint && carries(skeleton_, link, joint)) chain.push_back(link);
  }
  // A collarbone moves only when the shoulder itself is dragged.
  const int skipped = std::cmp_greater(chain.size(), limb.upper) ? limb.upper : 0;
  reachWithChain(posture, limits, std::span(chain).subspan(skipped), joint, target);
}

void Poser::reach(Posture& posture, int joint, const Vec3& target, const ReachOptions& options) const {
  const JointLimits limits = options.isLimited ? limits_ : withoutBounds(limits_);
  if (const LimbChain* limb = limbThatMoves(joint)) {
    reachWithLimb(posture, limits, *limb, joint, target, options.pole);
    return;
  }
  const Posture before = posture;
  std::vector<int> chain;
  for (int above = skeleton_[joint].parent; above > parts_.trunk.hips; above = skeleton_[above].parent)
    chain.insert(chain.begin(), above);
  // On four legs the spine is left out, or IK would bend the forelegs to move the head.
  const auto neck = parts_.trunk.neck.empty() ? chain.end() : std::ranges::find(chain, parts_.trunk.neck[0]);
  if (neck != chain.end() && std::ranges::count(parts_.limbs, LimbKind::Leg, &LimbChain::kind) > 2)
    chain.erase(chain.begin(), neck);
  if (chain.empty()) {
    posture.shift(target - posture.at(joint));
    if (options.plantsFeet) keepFeetInReach(posture, before);
  } else {
    reachWithChain(posture, limits, chain, joint, target);
  }
  if (options.plantsFeet) placeFeet(posture, limits, before);
}

void Poser::keepFeetInReach(Posture& posture, const Posture& from) const {
  for (int round = 0; round < 4 * kRounds; ++round) {
    for (const LimbChain& leg : parts_.limbs) {
      if (leg.kind != LimbKind::Leg || !leg.isJointed()) continue;
      float length = 0;
      for (int index = leg.upper; index < leg.end; ++index)
        length += (posture.at(leg.joints[index + 1]) - posture.at(leg.joints[index])).norm();
      const Vec3 span = from.at(leg.joints[leg.end]) - posture.at(leg.joints[leg.upper]);
      if (span.norm() > length) posture.shift(span - length * span.normalized());
    }
  }
}

void Poser::placeFeet(Posture& posture, const JointLimits& limits, const Posture& from) const {
  for (const LimbChain& leg : parts_.limbs) {
    if (leg.kind != LimbKind::Leg) continue;
    const int foot = leg.joints[leg.end];
    if (posture.at(foot) != from.at(foot))
      reachWithLimb(posture, limits, leg, foot, from.at(foot), std::nullopt);
    if (posture.rotation(foot).angularDistance(from.rotation(foot)) > 1e-5f && skeleton_[foot].deforms)
      rotateWithinLimit(posture, limits, foot, from.rotation(foot));
  }
}

void Poser::plantFeet(Posture& posture, const Posture& from) const {
  keepFeetInReach(posture, from);
  placeFeet(posture, limits_, from);
}

void Poser::plantFoot(Posture& posture, const LimbChain& leg, const Vec3& place,
                      const Quaternionf& rotation) const {
  const int foot = leg.joints[leg.end];
  reach(posture, foot, place, {.pole = std::nullopt, .plantsFeet = false, .isLimited = false});
  posture.setRotation(foot, rotation);
}

void Poser::limit(Posture& posture) const {
  for (int joint = 0; std::cmp_less(joint, skeleton_.size()); ++joint) {
    const Quaternionf bend = posture.bend(joint);
    const Quaternionf allowed = limits_[joint].clamp(bend);
    if (allowed.coeffs() != bend.coeffs()) posture.setBend(joint, allowed);
  }
}

// Where the head looks in the bind pose: along an animal's snout, or out of a standard head's +Z.
Vec3 Poser::gazeOf(int head) const {
  Vec3 snout = Vec3::Zero();
  for (int joint = head + 1; std::cmp_less(joint, skeleton_.size()); ++joint) {
    const Joint& own = skeleton_[joint];
    if (own.parent != head || joint == parts_.trunk.jaw || sideInName(own.name) != Side::Centre) continue;
    Vec3 face = skeleton_[head].rotation * Vec3::UnitZ();
    if (parts_.humanoid && hasStandardAxes(skeleton_[head], own) && face.dot(bodyFrame_.col(2)) > 0.2f)
      return face;
    const Vec3 reach = own.position - skeleton_[head].position;
    const bool isLevel = std::abs(reach.dot(bodyFrame_.col(1))) < 0.8f * reach.norm();
    if (!parts_.humanoid && isLevel && snout.isZero(0)) snout = reach.normalized();
  }
  return snout.isZero(0) ? Vec3(bodyFrame_.col(2)) : snout;
}

void Poser::lookAt(Posture& posture, const Vec3& target) const {
  const Trunk& trunk = parts_.trunk;
  std::vector<int> chain = trunk.neck;
  if (trunk.head >= 0) chain.push_back(trunk.head);
  if (chain.empty() && !trunk.spine.empty()) chain.push_back(trunk.spine.back());
  if (chain.empty())
    throw Error("WRONG_BODY", "Its skeleton has no head to look with. Add a joint named head.");
  const int head = chain.back();
  const Vec3 gaze = gazeOf(head);
  const Quaternionf chest = posture.carried(chain[0]);
  for (int round = 0; round < kRounds; ++round) {
    const Quaternionf whole =
        levelRotation(gaze, chest.conjugate() * (target - posture.at(head)), bodyFrame_.col(1));
    // Each joint takes its share of what is left, so the head makes up for a neck at its limit.
    for (size_t index = 0; index < chain.size(); ++index) {
      const float share = 1 / static_cast<float>(chain.size() - index);
      rotateWithinLimit(posture, limits_, chain[index],
                        posture.carried(chain[index]).slerp(share, chest * whole));
    }
  }
  for (int eye = head + 1; std::cmp_less(eye, skeleton_.size()); ++eye) {
    if (skeleton_[eye].parent != head || readPartName(skeleton_[eye].name).part != Part::kEye) continue;
    AngleAxisf rotation(shortestArc(gaze, posture.rotation(head).conjugate() * (target - posture.at(eye))));
    rotation.angle() = std::min(rotation.angle(), kMaxEyeRotation);
    posture.setBend(eye, Quaternionf(rotation));
  }
}

}  // namespace marrow
