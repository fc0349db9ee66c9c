#include "animation/carrying.h"

#include "anatomy/accessory_names.h"
#include "animation/gestures.h"
#include "geometry/shortest_arc.h"
#include "pose/curves.h"

namespace marrow {
namespace {

using Eigen::Quaternionf;

// Degrees. An arm with a straighter elbow, that is raised further than this, is in a T or an A.
constexpr float kBentElbow = 30;
constexpr float kHanging = 32;
constexpr float kReadyDrop = 75;
constexpr float kReadyBend = 80;
constexpr float kMostTurn = 100;  // of a hand, to keep what it holds as it is carried
constexpr float kRighting = 200;  // a second, at which a hand that the floor tilted comes back
constexpr float kSwingKept = 0.25f;
constexpr float kBlur = 0.07f;  // seconds
constexpr float kLeanKept = 0.3f;
constexpr float kHighestRaise = 0.45f;  // of the arm's length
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

Leg chainOf(const Actor& actor, const Arm& arm) {
  const auto [shoulder, elbow, wrist] = arm.joints;
  Leg chain;
  chain.chain = {shoulder, elbow, wrist};
  chain.hinges.assign(3, -signOf(arm.side) * Vec3::UnitY());
  chain.length = (actor.at(elbow) - actor.at(shoulder)).norm() + (actor.at(wrist) - actor.at(elbow)).norm();
  return chain;
}

// A staff stays nearly upright while the body leans, and lies down with it.
Quaternionf steadied(const Quaternionf& trunk) {
  const Vec3 up = trunk * Vec3::UnitY();
  const float share = (1 - kLeanKept) * ease(up.y(), 0.05f, 0.5f);
  return Quaternionf::Identity().slerp(share, shortestArc(up, Vec3::UnitY())) * trunk;
}

// Lifts the hand straight up, as far as is easy.
void raise(const Actor& actor, const Arm& arm, Posture& posture) {
  const int wrist = arm.joints[2];
  const float depth = -actor.hull.lowest(posture, actor.below(wrist));
  if (depth <= 0) return;
  const Leg chain = chainOf(actor, arm);
  const Quaternionf rotation = posture.rotation(wrist);
  const float most = kHighestRaise * chain.length;
  reachWithLeg(posture, chain, posture.at(wrist) + std::min(1.02f * depth, most) * Vec3::UnitY());
  posture.setRotation(wrist, rotation);
}

void tiltClear(const Actor& actor, const Arm& arm, Posture& posture) {
  const int joint = arm.joints[2];
  const std::vector<int> held = actor.below(joint);
  if (actor.hull.lowest(posture, held) >= 0) return;
  // What is under the floor counts by its depth, so that the way to tilt changes smoothly.
  Vec3 sunk = Vec3::Zero();
  for (const Vec3& point : actor.hull.pointsOf(posture, held))
    sunk += std::max(-point.y(), 0.0f) * (point - posture.at(joint));
  const Vec3 back = posture.carried(arm.joints[0]) * Vec3(0.3f * signOf(arm.side), 0, -1);
  const Vec3 axis = (level(sunk.normalized()) + 0.15f * level(back)).cross(Vec3::UnitY()).normalized();
  const Quaternionf start = posture.rotation(joint);
  const auto sinks = [&](float degrees) {
    posture.setRotation(joint, rotationAbout(axis, degrees) * start);
    return actor.hull.lowest(posture, held) < 0;
  };
  if (!axis.isZero(0)) sinks(bisect(0, std::max(degreesBetween(sunk, Vec3::UnitY()) - 80, 0.0f), sinks));
}

Quaternionf atMost(float degrees, const Quaternionf& rotation) {
  const float whole = Eigen::AngleAxisf(rotation).angle() / toRadians(1);
  return Quaternionf::Identity().slerp(std::clamp(degrees / (whole + 1e-3f), 0.0f, 1.0f), rotation);
}

// Each frame starts from the last one's tilt, so that a staff does not flip to the other side.
void liftHand(const Actor& actor, const Arm& arm, PoseSequence& sequence) {
  const std::vector<float>& times = sequence.times;
  const int wrist = arm.joints[2];
  Quaternionf tilt = Quaternionf::Identity();
  for (size_t key = 0; key < times.size(); ++key) {
    Posture& posture = sequence.keyframes[key].posture;
    if (arm.prop >= 0) raise(actor, arm, posture);
    const Quaternionf own = posture.rotation(wrist);
    const float left = Eigen::AngleAxisf(tilt).angle() / toRadians(1) - kRighting * times.at(1);
    posture.rotate(wrist, atMost(std::min(left, kRighting * (times.back() - times[key])), tilt));
    tiltClear(actor, arm, posture);
    tilt = posture.rotation(wrist) * own.conjugate();
    raise(actor, arm, posture);
  }
}

// Over `seconds` either way. The ends of a one-shot stay as they are.
void blur(PoseSequence& sequence, int joint, float seconds) {
  Rotations track;
  for (const Keyframe& keyframe : sequence.keyframes) track.push_back(keyframe.posture.rotation(joint));
  const int last = static_cast<int>(track.size()) - 1;
  const auto widest = static_cast<int>(seconds / sequence.times.at(1));
  for (int key = 0; key <= last; ++key) {
    const int radius = std::min(widest, sequence.loops ? last : std::min(key, last - key));
    Eigen::Vector4f sum = Eigen::Vector4f::Zero();
    for (int step = -radius; step <= radius; ++step) {
      const Quaternionf& other = track[sequence.loops ? (key + step + last) % last : key + step];
      sum += std::copysign(static_cast<float>(radius + 1 - std::abs(step)), other.dot(track[key])) *
             other.coeffs();
    }
    sequence.keyframes[key].posture.setRotation(joint, Quaternionf(sum.normalized()));
  }
}

}  // namespace

int propIn(const Actor& actor, Side side) {
  return findChild(actor.bind, actor.role(prefixOf(side) + "Hand"), kPropStem);
}

void carryProp(const Actor& actor, Posture& posture, Side side, float share, float steadiness) {
  const std::vector<Arm> arms = armsOf(actor);
  if (arms.empty()) return;
  const Arm& arm = arms[side == Side::Left ? 0 : 1];
  if (std::max(arm.prop, arm.grip) < 0) return;
  const bool isTwoHanded = std::max(arms[0].grip, arms[1].grip) >= 0;
  const bool isModelled = !isSpread(actor, arm);
  const int chest = commonAncestor(actor.rest, arms[0].joints[0], arms[1].joints[0]);
  const Quaternionf trunk = posture.rotation(chest);
  const Vec3 upper = trunk.conjugate() * (posture.at(arm.joints[1]) - posture.at(arm.joints[0]));
  const float forward = std::asin(std::clamp(upper.normalized().z(), -1.0f, 1.0f)) / toRadians(1);
  const Quaternionf swing = pitch(isTwoHanded ? 0 : -kSwingKept * forward);
  Posture carrying = posture;
  for (const int joint : pathBetween(actor.rest, chest, arm.joints[2])) {
    const Quaternionf held =
        isModelled ? actor.neutral[chest] * actor.neutral[joint].conjugate() : atTheReady(arm, joint);
    carrying.setRotation(joint, joint < arm.joints[0] ? trunk * held : steadied(trunk) * swing * held);
    posture.setLocalRotation(joint,
                             posture.pose().rotations[joint].slerp(share, carrying.pose().rotations[joint]));
  }
  const int wrist = arm.joints[2];
  const Quaternionf turn = carrying.rotation(wrist) * posture.rotation(wrist).conjugate();
  // Half a turn could go either way.
  const float degrees = Eigen::AngleAxisf(turn).angle() / toRadians(1);
  posture.rotate(wrist, atMost(steadiness * std::min({degrees, kMostTurn, 2 * (180 - degrees)}), turn));
}

void liftHands(const Actor& actor, PoseSequence& sequence) {
  for (const Arm& arm : armsOf(actor)) {
    liftHand(actor, arm, sequence);
    if (arm.prop < 0) continue;
    // A prop has weight, and its far end magnifies every jerk of the wrist.
    blur(sequence, arm.joints[2], kBlur);
    liftHand(actor, arm, sequence);
  }
}

void keepGrips(const Actor& actor, PoseSequence& sequence) {
  for (const Arm& arm : armsOf(actor)) {
    if (arm.grip < 0) continue;
    const int wrist = arm.joints[2];
    const Leg chain = chainOf(actor, arm);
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
