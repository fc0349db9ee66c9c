#pragma once

#include <functional>

#include "animation/actor.h"

// Small ways to pose a body. Angles are in degrees.
namespace marrow {

// The number from `low` to `high` at which `isShort` stops holding, or `high` if it never does.
float bisect(float low, float high, const std::function<bool(float)>& isShort);

// Turns a joint so that its bone, which runs along `bone` in the neutral pose, leans towards a direction.
void lean(Posture& posture, int joint, const Vec3& bone, const Vec3& towards, float degrees);

// Bends a chain towards a direction. `bend` is asked, for each place from 0 to 1 along the chain, how far the
// whole would bend at that rate.
void bendChain(Posture& posture, std::span<const int> chain, const Vec3& towards,
               const std::function<float(float along)>& bend);

// Gives a list of joints rotations from `from`, which is that of the joint before them, to `to`.
void blendAlong(Posture& posture, std::span<const int> joints, const Eigen::Quaternionf& from,
                const Eigen::Quaternionf& to);

// Curls a humanoid's fingers: 0 is flat, about 20 relaxed, and 85 a fist.
void curlFingers(const Actor& actor, Posture& posture, Side side, float degrees);

// Moves each arm away from the body.
void spaceArms(const Actor& actor, Posture& posture, float degrees);

// Of a humanoid's bone names.
inline std::string prefixOf(Side side) {
  return side == Side::Left ? "Left" : "Right";
}

}  // namespace marrow
