#pragma once

#include "animation/footing.h"
#include "animation/moves/routine.h"

// Where a move puts each foot.
namespace marrow {

// Pitch, yaw and roll, in degrees.
Eigen::Quaternionf fromAngles(const Vec3& angles);

// Of the names of one side's tracks.
inline std::string trackPrefix(Side side) {
  return side == Side::Right ? "right." : "left.";
}

// How far the body has come, by its gait or by its track.
Vec3 travelAt(const Moment& now, float unit);

// `home` is where the leg's ankle stands by default, and `track` the foot's, if it has one. The posture's
// trunk must be in place.
Foothold footholdAt(const Actor& actor, const Posture& posture, const Leg& leg, const Vec3& home,
                    const std::string& track, const Moment& now);

}  // namespace marrow
