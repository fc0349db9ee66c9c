#pragma once

#include <optional>

#include "solver/video_frame.h"

namespace marrow {

// Where a patch of one frame lies in another.
struct Match {
  Vec2 position;
  // From zero to one along each direction: a plain patch fixes neither, and an edge only one.
  Eigen::Matrix2f certainty;
  float miss = 0;  // the root mean square of the colours' difference
};

// From a guess within a pixel or two (Lucas and Kanade 1981).
Match refineMatch(const VideoFrame& from, const Vec2& position, const VideoFrame& to, const Vec2& guess);

// The foreground's optical flow between two frames, which must outlive it.
class Flow {
 public:
  Flow(const VideoFrame& from, const VideoFrame& to);

  // None where a forward-backward check finds the point occluded in the second frame.
  [[nodiscard]] std::optional<Match> follow(const Vec2& position) const;

  // In pixels: how far the fastest few parts move.
  [[nodiscard]] float speed() const;

 private:
  const VideoFrame& from_;
  const VideoFrame& to_;
  Image<Eigen::Vector2i> forward_;
  Image<Eigen::Vector2i> backward_;
};

}  // namespace marrow
