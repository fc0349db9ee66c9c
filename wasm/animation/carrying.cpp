#include "animation/carrying.h"

#include "anatomy/accessory_names.h"
#include "animation/gestures.h"
#include "pose/curves.h"

namespace marrow {
namespace {

using Eigen::Quaternionf;

// Degrees. An arm with a straighter elbow, that is raised further than this, is in a T or an A.
constexpr float kBentElbow = 30;
constexpr float kHanging = 32;
constexpr float kReadyDrop = 75;
constexpr float kReadyBend = 80;
constexpr float kSwingKept = 0.25f;
// Of the arm's length, from the wrist to its grip: the hand holds on within the first, and lets go by the
// second.
constexpr float kHolding = 0.35f;
constexpr float kLettingGo = 0.7f;

struct Arm {
  Side side;
  std::array<int, 3> joints;  // the shoulder, the elbow and the wrist
  int prop;                   // or -1, like `grip`
  int grip = -1;              // its wrist's place on the other hand's prop
};

std::vector<Arm> armsOf(const Actor& actor) {
  std::vector<Arm> arms;
  for (const Side side : {Side::Left, Side::Right}) {
    const auto role = [&](const char* bone) { return actor.role(prefixOf(side) + bone); };
    if (role("Hand") < 0) return {};
    arms.push_back(
        {side, {role("Arm"), role("ForeArm"), role("Hand")}, findChild(actor.bind, role("Hand"), kPropStem)});
  }
  for (size_t side = 0; side < 2; ++side)
    arms[side].grip = findChild(actor.bind, arms[1 - side].prop, kGripStem);
  return arms;
}

bool isSpread(const Actor& actor, const Arm& arm) {
  const Vec3 upper = actor.bind[arm.joints[1]].position - actor.bind[arm.joints[0]].position;
  const Vec3 lower = actor.bind[arm.joints[2]].position - actor.bind[arm.joints[1]].position;
  return degreesBetween(upper, lower) < kBentElbow && degreesBetween(upper, -Vec3::UnitY()) > kHanging &&
         std::abs(upper.x()) > std::abs(upper.z());
}

// From a T: the elbow at the side, and the forearm level with its thumb up, so that a staff stands upright.
Quaternionf atTheReady(const Arm& arm, int joint) {
  if (joint < arm.joints[0]) return Quaternionf::Identity();
  const float inward = -signOf(arm.side);
  const Quaternionf hanging(Eigen::AngleAxisf(inward * toRadians(kReadyDrop), Vec3::UnitZ()));
  return joint < arm.joints[1] ? hanging
                               : hanging * Eigen::AngleAxisf(inward * toRadians(kReadyBend), Vec3::UnitY());
}

}  // namespace

void carryProps(const Actor& actor, PoseSequence& sequence, Side busy) {
  const std::vector<Arm> arms = armsOf(actor);
  const bool isTwoHanded = std::ranges::any_of(arms, [](const Arm& arm) { return arm.grip >= 0; });
  for (const Arm& arm : arms) {
    if (std::max(arm.prop, arm.grip) < 0 || arm.side == busy) continue;
    const bool isModelled = !isSpread(actor, arm);
    const int chest = commonAncestor(actor.rest, arms[0].joints[0], arms[1].joints[0]);
    const auto swingAt = [&](const Keyframe& keyframe) {
      const Posture& posture = keyframe.posture;
      const Vec3 upper =
          posture.rotation(chest).conjugate() * (posture.at(arm.joints[1]) - posture.at(arm.joints[0]));
      return std::asin(std::clamp(upper.normalized().z(), -1.0f, 1.0f)) / toRadians(1);
    };
    for (Keyframe& keyframe : sequence.keyframes) {
      const Quaternionf swing = pitch(isTwoHanded ? 0 : -kSwingKept * swingAt(keyframe));
      const Quaternionf trunk = keyframe.posture.rotation(chest);
      for (const int joint : pathBetween(actor.rest, chest, arm.joints[2])) {
        const Quaternionf held =
            isModelled ? actor.neutral[chest] * actor.neutral[joint].conjugate() : atTheReady(arm, joint);
        keyframe.posture.setRotation(joint, joint < arm.joints[0] ? trunk * held : trunk * swing * held);
      }
    }
  }
}

void keepGrips(const Actor& actor, PoseSequence& sequence) {
  for (const Arm& arm : armsOf(actor)) {
    if (arm.grip < 0) continue;
    const auto [shoulder, elbow, wrist] = arm.joints;
    Leg chain;
    chain.chain = {shoulder, elbow, wrist};
    chain.hinges.assign(3, -signOf(arm.side) * Vec3::UnitY());
    chain.length = (actor.at(elbow) - actor.at(shoulder)).norm() + (actor.at(wrist) - actor.at(elbow)).norm();
    for (Keyframe& keyframe : sequence.keyframes) {
      Posture& posture = keyframe.posture;
      const Vec3 miss = posture.at(arm.grip) - posture.at(wrist);
      const float hold = ease(miss.norm() / chain.length, kLettingGo, kHolding);
      if (hold == 0) continue;
      const Quaternionf onProp =
          posture.rotation(arm.grip) * actor.neutral[arm.grip] * actor.neutral[wrist].conjugate();
      const Quaternionf rotation = posture.rotation(wrist).slerp(hold, onProp);
      reachWithLeg(posture, chain, posture.at(wrist) + hold * miss);
      posture.setRotation(wrist, rotation);
    }
  }
}

}  // namespace marrow
