// Each chain's tip is a mass on a damped spring, and the chain bends towards where the mass is.
#include "animation/follow_through.h"

#include "geometry/segment.h"
#include "geometry/shortest_arc.h"
#include "pose/curves.h"

namespace marrow {
namespace {

constexpr float kLongestStep = 1.0f / 120;  // seconds
constexpr float kSettling = 0.25f;          // likewise
constexpr float kDamping = 0.45f;           // of critical
constexpr float kMaxBend = 40;              // degrees, over a whole chain
constexpr float kMaxClothBend = 16;         // less, as the chains of one garment swing apart
constexpr float kLegRadius = 0.22f;         // of its length, at most, with the cloth around it

// From the tip to the mass, in each keyframe. A loop is run until its end meets its start.
std::vector<Vec3> lagsOf(const PoseSequence& sequence, int tip, float hertz) {
  const float stiffness = toRadians(360 * hertz);
  const auto positionAt = [&](size_t keyframe) -> Vec3 {
    return sequence.keyframes[keyframe].posture.at(tip) + sequence.keyframes[keyframe].travel;
  };
  std::vector<Vec3> lags(sequence.keyframes.size(), Vec3::Zero());
  Vec3 lag = Vec3::Zero();
  Vec3 drift = Vec3::Zero();
  std::optional<Vec3> speed;
  for (int lap = 0; lap < (sequence.loops ? 4 : 1); ++lap) {
    lags[0] = lag;
    for (size_t keyframe = 1; keyframe < lags.size(); ++keyframe) {
      const float span = sequence.times[keyframe] - sequence.times[keyframe - 1];
      const Vec3 now = (positionAt(keyframe) - positionAt(keyframe - 1)) / span;
      drift -= now - speed.value_or(now);
      speed = now;
      const float settling = std::min(span, 2.0f);
      const auto steps = static_cast<int>(std::ceil(settling / kLongestStep));
      for (int step = 0; step < steps; ++step) {
        drift -= settling / steps * stiffness * (stiffness * lag + 2 * kDamping * drift);
        lag += settling / steps * drift;
      }
      lags[keyframe] = lag;
    }
  }
  if (sequence.loops) lags.back() = lags.front();
  for (size_t keyframe = 0; sequence.settles && keyframe < lags.size(); ++keyframe)
    lags[keyframe] *= ease(sequence.times.back() - sequence.times[keyframe], 0, kSettling);
  return lags;
}

void swing(const LimbChain& limb, float length, float maxBend, PoseSequence& sequence) {
  const std::vector<Vec3> lags = lagsOf(sequence, limb.joints.back(), limb.kind == LimbKind::Ear ? 4 : 2.2f);
  const size_t bones = limb.joints.size() - 1;
  for (size_t keyframe = 0; keyframe < lags.size(); ++keyframe) {
    Posture& posture = sequence.keyframes[keyframe].posture;
    const Vec3 along = (posture.at(limb.joints.back()) - posture.at(limb.joints[0])).normalized();
    const Vec3 axis = along.cross(lags[keyframe]) / length;
    const float degrees = maxBend * std::tanh(1.5f * axis.norm() / toRadians(maxBend));
    if (degrees < 1e-3f) continue;
    for (const int joint : std::span(limb.joints).first(bones))
      posture.rotate(joint, rotationAbout(axis.normalized(), degrees / bones));
  }
}

// No joint comes nearer to the leg that it hangs from, or to either if it hangs from the trunk, than it is at
// rest.
void keepOutsideLegs(const Actor& actor, const LimbChain& limb, Posture& posture) {
  for (size_t index = 1; index < limb.joints.size(); ++index) {
    const int above = limb.joints[index - 1];
    const int joint = limb.joints[index];
    for (const Leg& leg : actor.legs) {
      if (limb.carrier >= 0 && !carries(actor.rest, leg.hip(), joint)) continue;
      // What hangs from a thigh shares its weight with the shin, which so moves it already.
      for (size_t end = 1; end < (limb.carrier >= 0 ? 2 : leg.chain.size()); ++end) {
        const Segment atRest{actor.at(leg.chain[end - 1]), actor.at(leg.chain[end])};
        const float clearance =
            std::min((actor.at(joint) - atRest.nearest(actor.at(joint))).norm(), kLegRadius * leg.length);
        const Vec3 foot =
            Segment{posture.at(leg.chain[end - 1]), posture.at(leg.chain[end])}.nearest(posture.at(joint));
        const Vec3 away = posture.at(joint) - foot;
        if (away.norm() >= clearance) continue;
        const Vec3 outside = foot + clearance * away.normalized();
        posture.rotate(above,
                       shortestArc(posture.at(joint) - posture.at(above), outside - posture.at(above)));
      }
    }
  }
}

bool isCloth(const Actor& actor, const LimbChain& limb) {
  return limb.kind > LimbKind::Ear && !carries(actor.rest, actor.parts.trunk.head, limb.joints[0]);
}

// Its length, or zero if it is not to swing.
float looseLength(const Actor& actor, const LimbChain& limb, const std::vector<bool>& isDriven) {
  const float length = (actor.at(limb.joints.back()) - actor.at(limb.joints[0])).norm();
  return limb.swings && length >= 1e-3f && (isDriven.empty() || !isDriven[limb.joints[0]]) ? length : 0;
}

}  // namespace

void followThrough(const Actor& actor, PoseSequence& sequence, const std::vector<bool>& isDriven) {
  for (const LimbChain& limb : actor.parts.limbs) {
    if (const float length = looseLength(actor, limb, isDriven); length > 0 && !isCloth(actor, limb))
      swing(limb, length, kMaxBend, sequence);
  }
}

void swingCloth(const Actor& actor, PoseSequence& sequence, const std::vector<bool>& isDriven) {
  for (const LimbChain& limb : actor.parts.limbs) {
    const float length = looseLength(actor, limb, isDriven);
    if (length == 0 || !isCloth(actor, limb)) continue;
    swing(limb, length, kMaxClothBend, sequence);
    for (Keyframe& keyframe : sequence.keyframes) keepOutsideLegs(actor, limb, keyframe.posture);
  }
}

}  // namespace marrow
