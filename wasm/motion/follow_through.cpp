// Each chain's tip is a mass on a damped spring, and the chain bends towards where the mass is.
#include "motion/follow_through.h"

#include "motion/curves.h"

namespace marrow {
namespace {

constexpr float kLongestStep = 1.0f / 120;  // seconds
constexpr float kDamping = 0.45f;           // of critical
constexpr float kMostBend = 40;             // degrees, over a whole chain

// From the tip to the mass, in each beat. A loop is run until its end meets its start.
std::vector<Vec3> lagsOf(const Performance& performance, int tip, float hertz) {
  const float stiffness = toRadians(360 * hertz);
  const auto placeAt = [&](size_t beat) -> Vec3 {
    return performance.beats[beat].posture.at(tip) + performance.beats[beat].travel;
  };
  std::vector<Vec3> lags(performance.beats.size(), Vec3::Zero());
  Vec3 lag = Vec3::Zero();
  Vec3 drift = Vec3::Zero();
  std::optional<Vec3> speed;
  for (int lap = 0; lap < (performance.loops ? 4 : 1); ++lap) {
    lags[0] = lag;
    for (size_t beat = 1; beat < lags.size(); ++beat) {
      const float span = performance.times[beat] - performance.times[beat - 1];
      const Vec3 now = (placeAt(beat) - placeAt(beat - 1)) / span;
      drift -= now - speed.value_or(now);
      speed = now;
      const float settling = std::min(span, 2.0f);
      const auto steps = static_cast<int>(std::ceil(settling / kLongestStep));
      for (int step = 0; step < steps; ++step) {
        drift -= settling / steps * stiffness * (stiffness * lag + 2 * kDamping * drift);
        lag += settling / steps * drift;
      }
      lags[beat] = lag;
    }
  }
  if (performance.loops) lags.back() = lags.front();
  return lags;
}

}  // namespace

void followThrough(const Actor& actor, Performance& performance, const std::vector<bool>& isDriven) {
  for (const LimbChain& limb : actor.parts.limbs) {
    const bool isLoose = limb.kind == LimbKind::Tail || limb.kind == LimbKind::Ear ||
                         limb.kind == LimbKind::Tentacle ||
                         actor.rest[limb.joints[0]].name.starts_with("hair");
    const float length = (actor.at(limb.joints.back()) - actor.at(limb.joints[0])).norm();
    if (!isLoose || length < 1e-3f || (!isDriven.empty() && isDriven[limb.joints[0]])) continue;
    const std::vector<Vec3> lags =
        lagsOf(performance, limb.joints.back(), limb.kind == LimbKind::Ear ? 4 : 2.2f);
    const size_t bones = limb.joints.size() - 1;
    for (size_t beat = 0; beat < lags.size(); ++beat) {
      Posture& posture = performance.beats[beat].posture;
      const Vec3 along = (posture.at(limb.joints.back()) - posture.at(limb.joints[0])).normalized();
      const Vec3 axis = along.cross(lags[beat]) / length;
      const float degrees = kMostBend * std::tanh(1.5f * axis.norm() / toRadians(kMostBend));
      if (degrees < 1e-3f) continue;
      for (const int joint : std::span(limb.joints).first(bones))
        posture.rotate(joint, turnAbout(axis.normalized(), degrees / bones));
    }
  }
}

}  // namespace marrow
