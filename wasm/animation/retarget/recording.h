#pragma once

#include <string>
#include <vector>

#include "animation/clip.h"

namespace marrow {

// Where each joint of a recording's skeleton is, in the space of its file.
struct Snapshot {
  Rotations rotations;  // from the skeleton's own pose, about the file's axes
  std::vector<Vec3> positions;
};

struct Take {
  std::string name;
  std::vector<float> times;  // seconds from 0, strictly increasing
  std::vector<Snapshot> frames;
};

// Motion that was made for some other skeleton. It has at least one take, and each take one frame.
struct Recording {
  Skeleton skeleton;
  std::vector<Take> takes;
  bool restsOnFloor = false;  // whether the skeleton's own pose says where the floor is
  bool hasSkin = false;       // without one, that pose may be any frame, and stored anywhere
};

// Finds the body's left, up and front, which a file does not declare. If the skeleton's own pose is
// meaningless, or lies along other axes than its motion, it is replaced by an upright one.
Eigen::Matrix3f standRecording(Recording& recording);

}  // namespace marrow
