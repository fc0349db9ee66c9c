#pragma once

#include <span>

#include "pose/pose.h"

// Which keys of a track can go, by Douglas and Peucker (1973).
namespace marrow {

// Ascending: the keys between which an even blend stays within `error` of the rest, in radians or in the
// track's own unit. Only the first, if the track is constant.
std::vector<size_t> findNeededKeys(std::span<const float> times, std::span<const Eigen::Quaternionf> track,
                                   float error);
std::vector<size_t> findNeededKeys(std::span<const float> times, std::span<const Vec3> track, float error);

// Moves every other key onto that blend.
void straighten(std::span<const float> times, Rotations& track, float error);

}  // namespace marrow
