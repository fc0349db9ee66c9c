// Each chain's tip is a mass on a damped spring, and the chain bends towards where the mass is.
#include "animation/follow_through.h"

#include "pose/curves.h"

namespace marrow {
namespace {

constexpr float kLongestStep = 1.0f / 120;  // seconds
constexpr float kDamping = 0.45f;           // of critical
constexpr float kMaxBend = 40;              // degrees, over a whole chain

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
  return lags;
}

}  // namespace

void followThrough(const Actor& actor, PoseSequence& sequence, const std::vector<bool>& isDriven) {
  for (const LimbChain& limb : actor.parts.limbs) {
    const bool isLoose = limb.kind == LimbKind::Tail || limb.kind == LimbKind::Ear ||
                         limb.kind == LimbKind::Tentacle ||
                         actor.rest[limb.joints[0]].name.starts_with("hair");
    const float length = (actor.at(limb.joints.back()) - actor.at(limb.joints[0])).norm();
    if (!isLoose || length < 1e-3f || (!isDriven.empty() && isDriven[limb.joints[0]])) continue;
    const std::vector<Vec3> lags =
        lagsOf(sequence, limb.joints.back(), limb.kind == LimbKind::Ear ? 4 : 2.2f);
    const size_t bones = limb.joints.size() - 1;
    for (size_t keyframe = 0; keyframe < lags.size(); ++keyframe) {
      Posture& posture = sequence.keyframes[keyframe].posture;
      const Vec3 along = (posture.at(limb.joints.back()) - posture.at(limb.joints[0])).normalized();
      const Vec3 axis = along.cross(lags[keyframe]) / length;
      const float degrees = kMaxBend * std::tanh(1.5f * axis.norm() / toRadians(kMaxBend));
      if (degrees < 1e-3f) continue;
      for (const int joint : std::span(limb.joints).first(bones))
        posture.rotate(joint, rotationAbout(axis.normalized(), degrees / bones));
    }
  }
}

}  // namespace marrow
