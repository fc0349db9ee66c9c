#pragma once

#include "pose/poser.h"

namespace marrow {

// A pose between two keys.
struct Inbetween {
  float share;  // of the way from the first
  Pose pose;
};

// A blend of rotations swings a foot in an arc, through the floor. These are the poses that hold each foot
// which is in one place in both keys. None where the blend holds it anyway.
std::vector<Inbetween> holdPlantedFeet(const Poser& poser, const Pose& from, const Pose& to, float seconds);

}  // namespace marrow
