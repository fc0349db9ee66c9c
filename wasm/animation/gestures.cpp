#include "animation/gestures.h"

#include "pose/curves.h"

namespace marrow {

float bisect(float low, float high, const std::function<bool(float)>& isShort) {
  for (int halving = 0; halving < 9; ++halving) {
    const float middle = (low + high) / 2;
    (isShort(middle) ? low : high) = middle;
  }
  return high;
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
      posture.setBend(joint, yaw(0.4f * signOf(side) * degrees) * roll(-0.35f * signOf(side) * degrees));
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
