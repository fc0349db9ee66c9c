#include "animation/moves/humanoid.h"

#include "animation/gestures.h"
#include "animation/moves/appendages.h"
#include "animation/moves/physique.h"
#include "animation/moves/stepping.h"
#include "pose/angles.h"
#include "pose/curves.h"

namespace marrow {
namespace {

using Eigen::Quaternionf;

// Shares of the leg.
constexpr float kFootGap = 0.015f;
constexpr float kFurthestSave = 0.3f;  // that the hips move to keep the balance

constexpr float kMostNod = 50;  // degrees, by which a head is bent up off the floor

}  // namespace

HumanoidPoser::HumanoidPoser(const Actor& actor, float armSpacing)
    : actor_(actor),
      armSpacing_(armSpacing),
      arms_{ArmPoser(actor, Side::Left), ArmPoser(actor, Side::Right)},
      trunk_(trunkOf(actor)) {
  for (size_t index = 0; index < 2; ++index) {
    const Leg& leg = actor.legs[index];
    for (const Vec3& point : actor.hull.pointsOf(actor.stand(), actor.below(leg.ankle())))
      soles_.at(index) = std::max(soles_.at(index), signOf(leg.side) * (actor.at(leg.ankle()) - point).x());
  }
  std::vector<int> upper = trunk_;
  if (actor.parts.trunk.head >= 0) upper.push_back(actor.parts.trunk.head);
  float total = 1e-9f;
  for (const int joint : upper) {
    const Box box = boundsOf(actor, std::array{joint});
    if (!box.isEmpty())
      total += masses_.emplace_back(Mass{joint, box.center() - actor.at(joint), box.volume()}).share;
  }
  for (Mass& mass : masses_) mass.share /= total;
}

// Under the hip, drawn towards the middle as far as the feet's width allows.
Vec3 HumanoidPoser::homeOf(size_t leg, float narrowing) const {
  const Vec3 middle = (actor_.at(actor_.legs[0].hip()) + actor_.at(actor_.legs[1].hip())) / 2;
  const float side = signOf(actor_.legs[leg].side);
  const float apart = std::max((1 - narrowing) * side * (actor_.at(actor_.legs[leg].hip()) - middle).x(),
                               soles_.at(leg) + kFootGap * actor_.legLength());
  return {middle.x() + side * apart, 0, middle.z()};
}

// How far the trunk and the head have taken the centre of mass from where it is at rest.
Vec3 HumanoidPoser::centreOf(const Posture& posture) const {
  Vec3 centre = Vec3::Zero();
  for (const auto& [joint, offset, share] : masses_)
    centre += share * (posture.at(joint) + posture.rotation(joint) * offset - actor_.at(joint) - offset);
  return centre;
}

void HumanoidPoser::poseTrunk(Posture& posture, const Moment& now) const {
  const Trunk& trunk = actor_.parts.trunk;
  const Quaternionf pelvis = fromAngles(now.vector("pelvis"));
  const Quaternionf chest = fromAngles(now.vector("chest"));
  const Quaternionf gaze = fromAngles(now.vector("gaze"));
  const auto middle = [&] {
    return Vec3((posture.at(actor_.legs[0].hip()) + posture.at(actor_.legs[1].hip())) / 2);
  };
  const Vec3 before = middle();
  posture.setRotation(trunk.hips, pelvis);
  // A drop of one takes the hips to the floor, however thick the soles are.
  posture.shift(before - middle() +
                now.vector("hips").cwiseProduct(Vec3(actor_.legLength(), before.y(), actor_.legLength())));
  blendAlong(posture, trunk.spine, pelvis, chest);
  blendAlong(posture, trunk.neck, chest, chest.slerp(0.5f, gaze));
  if (trunk.head >= 0) posture.setRotation(trunk.head, gaze);
  if (trunk.jaw >= 0) posture.setBend(trunk.jaw, pitch(now.number("jaw")));
  posture.shift({0, std::max(0.0f, -actor_.hull.lowest(posture, trunk_)), 0});
}

// A large head would otherwise hold a lying body up.
void HumanoidPoser::restHead(Posture& posture) const {
  const Trunk& trunk = actor_.parts.trunk;
  if (trunk.head < 0) return;
  const int neck = trunk.neck.empty() ? trunk.head : trunk.neck[0];
  const Vec3 axis = (posture.rotation(trunk.head) * Vec3::UnitY()).cross(Vec3::UnitY()).normalized();
  const Quaternionf start = posture.rotation(neck);
  const auto sinks = [&](float degrees) {
    posture.setRotation(neck, rotationAbout(axis, degrees) * start);
    return actor_.hull.lowest(posture, std::array{trunk.head}) < 0;
  };
  if (!axis.isZero(0) && sinks(0)) sinks(bisect(0, kMostNod, sinks));
}

// Moves the hips until the weight is over the feet that are down.
void HumanoidPoser::keepBalance(Keyframe& keyframe, float share) const {
  const float leg = actor_.legLength();
  const auto offsetOf = [&](size_t foot) {
    return Vec3(level(keyframe.feet[foot].ankle - (homeOf(0, 0) + homeOf(1, 0)) / 2));
  };
  const auto liftOf = [&](size_t foot) { return ease(keyframe.feet[foot].clearance, 0, 0.3f * leg); };
  Box support;
  for (const size_t foot : {0U, 1U}) {
    const Vec3 spot = offsetOf(foot) + liftOf(foot) * (offsetOf(1 - foot) - offsetOf(foot));
    support.extend(spot + 0.5f * level(actor_.legs[foot].ball)).extend(spot + level(actor_.legs[foot].heel));
  }
  const Vec3 centre = level(centreOf(keyframe.posture));
  const Vec3 save = centre.cwiseMax(support.min()).cwiseMin(support.max()) - centre;
  const float planted = 1 - std::min(liftOf(0), liftOf(1));
  keyframe.posture.shift(share * planted * save.cwiseMax(-kFurthestSave * leg).cwiseMin(kFurthestSave * leg));
}

void HumanoidPoser::pose(Keyframe& keyframe, const Moment& now) const {
  Posture& posture = keyframe.posture;
  poseTrunk(posture, now);
  restHead(posture);
  turnBody(actor_, posture, now.number("turn"));
  const std::optional<Gait>& gait = now.gait();
  for (size_t index = 0; index < 2; ++index) {
    const Leg& leg = actor_.legs[index];
    const Foothold& hold =
        keyframe.feet.emplace_back(footholdAt(actor_, posture, leg, homeOf(index, gait ? gait->narrowing : 0),
                                              trackPrefix(leg.side) + "foot", now));
    // The knee goes the way of the toes.
    const Quaternionf pelvis = posture.carried(leg.hip());
    const Vec3 side = pelvis.conjugate() * (hold.foot * Vec3::UnitX());
    posture.setRotation(leg.hip(), pelvis * yaw(0.8f * std::atan2(-side.z(), side.x()) / kDegree));
  }
  keepBalance(keyframe, now.number("balance"));
  for (const ArmPoser& arm : arms_) arm.pose(posture, now, armSpacing_);
  poseAppendages(actor_, posture, now);
}

}  // namespace marrow
