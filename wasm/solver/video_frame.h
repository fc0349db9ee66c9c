#pragma once

#include <array>

#include "solver/image.h"

namespace marrow {

// The foreground pixels in a picture with a plain background, which may shade smoothly from side to side.
Mask segmentForeground(const Image<Colour>& picture);

// One frame of a video, ready to be fitted.
struct VideoFrame {
  static constexpr int kLevels = 3;

  explicit VideoFrame(const Image<Colour>& picture);

  // The foreground's colour around a position, blurred more at each level, with its derivatives.
  [[nodiscard]] Blend<Colour> colourAt(const Vec2& position, int level) const;

  Mask mask;
  std::vector<Edge> outline;
  Image<float> outside;  // distance from the foreground
  // Each half the size of the last. Alpha is the foreground's share, and the colours are multiplied by it.
  std::array<Image<Colour>, kLevels> levels;
  Image<float> depth;  // empty without
};

}  // namespace marrow
