#include "animation/gestures.h"

#include "pose/curves.h"

namespace marrow {
namespace {

// Between keys a joint moves on an arc. At half this rate, that would take a running foot under the floor.
constexpr float kKeysPerSecond = 60;

}  // namespace

PoseSequence makeLoop(const Actor& actor, float seconds,
                      const std::function<void(Keyframe&, float phase)>& pose) {
  // Even, so that the loop also ends on a frame at 30 a second, and both feet get the same keys.
  const int count = 2 * static_cast<int>(std::round(seconds * kKeysPerSecond / 2));
  PoseSequence sequence{{}, {}, true};
  for (int key = 0; key <= count; ++key) {
    sequence.times.push_back(key / kKeysPerSecond);
    pose(sequence.keyframes.emplace_back(Keyframe{actor.stand(), {}}), static_cast<float>(key) / count);
  }
  return sequence;
}

Foothold stepAt(const Leg& leg, const Vec3& home, const Step& step, float phase) {
  phase -= std::floor(phase);
  const float duty = step.duty;
  const float swing = std::max(0.0f, (phase - duty) / (1 - duty));
  const float heelRise = curve(phase < duty ? phase / duty : 1 + swing, {{0, -step.heelStrike},
                                                                         {0.18f, 0},
                                                                         {0.58f, 0},
                                                                         {0.82f, 0.36f * step.toeOff},
                                                                         {1, step.toeOff},
                                                                         {1.22f, step.curl},
                                                                         {1.9f, -step.heelStrike},
                                                                         {2, -step.heelStrike}});
  // The foot rises before it moves forward, and stops before it lands, so that it never drags.
  const float ahead = step.stride * (duty / 2 - phase + ease(swing, 0.03f, 0.97f));
  const float arc = std::pow(swing, std::log(0.5f) / std::log(step.peak));
  const float clearance = step.lift * std::max(sine(arc / 2), 0.0f) * ease(swing, -0.1f, 0.12f);
  return footOver(leg, home + Vec3(0, 0, ahead), heelRise, clearance, ease(swing, 0, 0.4f));
}

void lean(Posture& posture, int joint, const Vec3& bone, const Vec3& towards, float degrees) {
  const Vec3 axis = bone.normalized().cross(towards);
  if (axis.norm() > 1e-3f)
    posture.setBend(joint, posture.bend(joint) * rotationAbout(axis.normalized(), degrees * axis.norm()));
}

void bendChain(Posture& posture, std::span<const int> chain, const Vec3& towards,
               const std::function<float(float along)>& bend) {
  const size_t bones = chain.size() - 1;
  for (size_t index = 0; index < bones; ++index) {
    const Vec3 bone =
        posture.skeleton()[chain[index + 1]].position - posture.skeleton()[chain[index]].position;
    lean(posture, chain[index], bone, towards, bend(static_cast<float>(index) / bones) / bones);
  }
}

void blendAlong(Posture& posture, std::span<const int> joints, const Eigen::Quaternionf& from,
                const Eigen::Quaternionf& to) {
  for (size_t index = 0; index < joints.size(); ++index)
    posture.setRotation(joints[index], from.slerp((index + 1.0f) / joints.size(), to));
}

void swayAppendages(const Actor& actor, Posture& posture, float phase, float degrees) {
  float stagger = 0;
  for (const LimbChain& limb : actor.parts.limbs) {
    if (limb.carrier >= 0) continue;
    const auto wave = [&](float size, float delay) {
      return [=](float along) { return size * sine(phase - delay - 0.45f * along); };
    };
    if (limb.kind == LimbKind::Tail) bendChain(posture, limb.joints, Vec3::UnitX(), wave(degrees, stagger));
    if (limb.kind == LimbKind::Wing) bendChain(posture, limb.joints, Vec3::UnitY(), wave(0.35f * degrees, 0));
    if (limb.kind == LimbKind::Fin) bendChain(posture, limb.joints, Vec3::UnitZ(), wave(0.6f * degrees, 0));
    if (limb.kind == LimbKind::Tentacle) {
      bendChain(posture, limb.joints, Vec3::UnitX(), wave(degrees, stagger));
      bendChain(posture, limb.joints, Vec3::UnitZ(), wave(degrees, stagger + 0.25f));
    }
    if (limb.kind == LimbKind::Tail || limb.kind == LimbKind::Tentacle) stagger += 0.13f;
  }
}

void curlFingers(const Actor& actor, Posture& posture, Side side, float degrees) {
  float share = 0.75f;  // the index finger curls least
  for (const char* finger : {"Index", "Middle", "Ring", "Pinky"}) {
    for (const char* number : {"1", "2", "3"}) {
      const int joint = actor.role(prefixOf(side) + "Hand" + finger + number);
      if (joint >= 0) posture.setBend(joint, roll(-signOf(side) * std::min(degrees * share, 88.0f)));
    }
    share += 0.15f;
  }
  for (const char* number : {"2", "3"}) {
    const int joint = actor.role(prefixOf(side) + "HandThumb" + number);
    if (joint >= 0)
      posture.setBend(joint, yaw(0.3f * signOf(side) * degrees) * roll(-0.3f * signOf(side) * degrees));
  }
}

void spaceArms(const Actor& actor, Posture& posture, float degrees) {
  if (degrees == 0) return;
  for (const LimbChain* arm : actor.limbs(LimbKind::Arm)) {
    if (arm->upper == arm->end) continue;
    const int shoulder = arm->joints[arm->upper];
    const Vec3 outward = posture.carried(arm->joints[0]) * Vec3(signOf(arm->side), 0, 0);
    const Vec3 axis =
        (posture.at(arm->joints[arm->upper + 1]) - posture.at(shoulder)).normalized().cross(outward);
    if (axis.norm() > 1e-4f)
      posture.rotate(shoulder, rotationAbout(axis.normalized(), degrees * axis.norm()));
  }
}

}  // namespace marrow
