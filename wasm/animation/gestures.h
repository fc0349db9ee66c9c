#pragma once

#include <functional>

#include "animation/footing.h"

// What the built-in motions are made of. Angles are in degrees, and a phase runs from 0 to 1.
namespace marrow {

// A loop of `seconds`. `pose` gets each keyframe in the neutral pose; it must end as it began, but for
// travel.
PoseSequence makeLoop(const Actor& actor, float seconds,
                      const std::function<void(Keyframe&, float phase)>& pose);

// How one foot moves through a cycle.
struct Step {
  float stride = 0;      // the body's travel in a cycle
  float duty = 0.6f;     // the share of it that the foot is down
  float lift = 0;        // of the sole, at its highest
  float peak = 0.4f;     // when in the swing that is
  float toeOff = 0;      // the heel's rise as the foot leaves
  float curl = 0;        // and in the air
  float heelStrike = 0;  // the toes' rise as it lands
};

// The foot lands at phase 0, and passes over `home` in the middle of its stance. On the floor it moves
// back exactly as fast as the body travels.
Foothold stepAt(const Leg& leg, const Vec3& home, const Step& step, float phase);

// Turns a joint so that its bone, which runs along `bone` in the neutral pose, leans towards a direction.
void lean(Posture& posture, int joint, const Vec3& bone, const Vec3& towards, float degrees);

// Bends a chain towards a direction. `bend` is asked, for each place from 0 to 1 along the chain, how far the
// whole would bend at that rate.
void bendChain(Posture& posture, std::span<const int> chain, const Vec3& towards,
               const std::function<float(float along)>& bend);

// Gives a list of joints rotations from `from`, which is that of the joint before them, to `to`.
void blendAlong(Posture& posture, std::span<const int> joints, const Eigen::Quaternionf& from,
                const Eigen::Quaternionf& to);

// A wave that runs down every tail, and a slower stir of tentacles, fins and resting wings.
void swayAppendages(const Actor& actor, Posture& posture, float phase, float degrees);

// Curls a humanoid's fingers: 0 is flat, about 20 relaxed, and 85 a fist.
void curlFingers(const Actor& actor, Posture& posture, Side side, float degrees);

// Moves each arm away from the body.
void spaceArms(const Actor& actor, Posture& posture, float degrees);

// Of a humanoid's bone names.
inline std::string prefixOf(Side side) {
  return side == Side::Left ? "Left" : "Right";
}

}  // namespace marrow
