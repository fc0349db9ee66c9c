#pragma once

#include <functional>
#include <string>

#include "solver/video_frame.h"

namespace marrow {

// Frames are asked for one at a time, so that a long video takes no more memory than a short one.
struct Video {
  std::string name;
  float fps = 30;
  size_t count = 0;
  bool hasDepth = false;
  // At the size asked for, or as it is for a size of zero.
  std::function<Image<Colour>(size_t frame, bool isDepth, const Eigen::Vector2i& size)> read;
};

// Told how much of a job is done, 0 to 1.
using Progress = std::function<void(float)>;

}  // namespace marrow
