#include "animation/moves/legless.h"

#include "animation/gestures.h"
#include "animation/moves/backbone.h"
#include "pose/curves.h"
#include "pose/shortest_arc.h"

namespace marrow::legless {
namespace {

using Eigen::Quaternionf;

// Each foot trails behind its hip, by `sway` more or less.
void trailLegs(const Actor& actor, Posture& posture, float sway) {
  for (const Leg& leg : actor.legs) {
    const Vec3 span = actor.at(leg.ankle()) - actor.at(leg.hip());
    const Vec3 trailing =
        actor.roles ? Vec3(0, -0.9f, sway - 0.2f)
                    : Vec3(0.6f * span.x() / leg.length, 0.55f * span.y() / leg.length, sway - 0.58f);
    reachWithLeg(posture, leg, posture.at(leg.hip()) + posture.carried(leg.hip()) * trailing * leg.length);
    if (leg.hasFoot) posture.setBend(leg.ankle(), pitch(35));
  }
}

// The wing is first spread, in case it was modelled folded. Its outer bones lag, and it sweeps back as it
// rises.
void flap(const Actor& actor, Posture& posture, const LimbChain& wing, float phase) {
  const float side = signOf(wing.side);
  const Quaternionf body = posture.carried(wing.joints[0]);
  const Vec3 outward(side, 0, 0);
  const std::span joints = std::span(wing.joints).subspan(wing.upper);
  const Vec3 span = actor.at(joints.back()) - actor.at(joints[0]);
  const float folded = ease(degreesBetween(span, outward), 30, 60);
  for (size_t index = 0; index + 1 < joints.size(); ++index) {
    const Vec3 bone = actor.at(joints[index + 1]) - actor.at(joints[index]);
    const Quaternionf whole = Quaternionf::Identity().slerp(0.7f, shortestArc(span, outward));
    const Quaternionf spread = whole.slerp(0.8f * folded, shortestArc(whole * bone, outward) * whole);
    const float along = (actor.at(joints[index]) - actor.at(joints[0])).norm() / std::max(span.norm(), 1e-3f);
    const float own = phase - 0.17f * along;
    posture.setRotation(joints[index], body * roll(side * (8 + (36 + 18 * along) * cosine(own))) *
                                           yaw(side * (4 + 14 * along) * (0.4f - sine(own))) *
                                           pitch(9 * sine(own)) * spread);
  }
}

}  // namespace

PoseSequence fly(const Actor& actor) {
  const Backbone backbone(actor);
  const std::vector<const LimbChain*> wings = actor.limbs(LimbKind::Wing);
  float reach = 0;
  for (const LimbChain* wing : wings)
    reach = std::max(reach, (actor.at(wing->joints.back()) - actor.at(wing->joints[0])).norm());
  return makeLoop(actor, std::clamp(2.2f * reach, 0.5f, 1.1f), [&](Keyframe& keyframe, float phase) {
    Posture& posture = keyframe.posture;
    // The wings are highest at phase 0, and the body rises as they fall.
    const float lean = actor.roles ? 25 : 0;
    backbone.poseTrunk(posture, [&](const Vec3&) { return pitch(lean + 3 * cosine(phase - 0.05f)); });
    posture.shift({0, reach * (0.85f - 0.07f * cosine(phase - 0.1f)), 0});
    const Trunk& trunk = actor.parts.trunk;
    blendAlong(posture, trunk.neck, pitch(lean), pitch(0.5f * lean - 4 * cosine(phase - 0.15f)));
    if (trunk.head >= 0) posture.setRotation(trunk.head, pitch(2 * cosine(phase - 0.4f)));
    for (const LimbChain* wing : wings) flap(actor, posture, *wing, phase);
    for (const LimbChain* tail : actor.limbs(LimbKind::Tail))
      bendChain(posture, tail->joints, Vec3::UnitY(),
                [&](float along) { return 28 * cosine(phase - 0.2f - 0.6f * along); });
    if (actor.roles) {
      for (const Side side : {Side::Left, Side::Right}) {
        posture.setBend(actor.role(prefixOf(side) + "Arm"),
                        roll(signOf(side) * (3 * cosine(phase - 0.2f) - 62)));
        posture.setBend(actor.role(prefixOf(side) + "ForeArm"), yaw(-25 * signOf(side)));
        curlFingers(actor, posture, side, 18);
      }
    }
    trailLegs(actor, posture, 0.05f * cosine(phase - 0.3f));
    keyframe.travel.z() = 3 * reach * phase;
  });
}

// A wave that grows towards the tail, as in most fish (Lighthill 1960).
PoseSequence swim(const Actor& actor) {
  const Backbone backbone(actor);
  return makeLoop(actor, 1.3f, [&](Keyframe& keyframe, float phase) {
    backbone.undulate(keyframe.posture, [&](float station) {
      return (5 + 36 * station * station) * sine(phase - 0.95f * station);
    });
    keyframe.posture.shift({0, 0.008f * sine(phase), 0});
    for (const LimbChain* fin : actor.limbs(LimbKind::Fin)) {
      const float own = phase + 0.25f * signOf(fin->side);
      const Vec3 towards = fin->side == Side::Centre ? Vec3::UnitX() : Vec3::UnitY();
      bendChain(keyframe.posture, fin->joints, towards,
                [&](float along) { return 22 * sine(own - 0.3f * along); });
      bendChain(keyframe.posture, fin->joints, -Vec3::UnitZ(), [&](float) { return 10 + 10 * cosine(own); });
    }
    // Tentacles open and close together, as a squid's do.
    for (const LimbChain* tentacle : actor.limbs(LimbKind::Tentacle)) {
      const Vec3 outward = (actor.at(tentacle->joints[1]) - actor.at(actor.parts.trunk.hips)).normalized();
      const Vec3 towards = (level(outward).normalized() + Vec3::UnitY()).normalized();
      bendChain(keyframe.posture, tentacle->joints, towards,
                [&](float along) { return 70 * sine(phase - 0.6f * along); });
    }
    trailLegs(actor, keyframe.posture, 0);
    keyframe.travel.z() = 0.6f * backbone.length() * phase;
  });
}

// Hirose's serpenoid curve (1993). The body advances one wavelength a cycle, so each part follows the same
// track.
PoseSequence slither(const Actor& actor) {
  const Backbone backbone(actor);
  const float waves = std::clamp(backbone.bones().size() / 6.0f, 0.8f, 2.2f);
  constexpr float swing = 48;
  float advance = 0;
  for (int step = 0; step < 32; ++step) advance += std::cos(toRadians(swing * sine(step / 32.0f))) / 32;
  return makeLoop(actor, 1.8f, [&](Keyframe& keyframe, float phase) {
    // The head looks where it is going.
    backbone.undulate(keyframe.posture, [&](float station) {
      return swing * ease(station, -0.08f, 0.16f) * sine(phase - waves * station);
    });
    trailLegs(actor, keyframe.posture, 0);
    keyframe.travel.z() = advance * backbone.length() / waves * phase;
  });
}

}  // namespace marrow::legless
