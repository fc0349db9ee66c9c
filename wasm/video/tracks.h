#pragma once

#include "video/flow.h"
#include "video/terms.h"
#include "video/visibility.h"

namespace marrow {

// Where a frame shows one point of the puppet.
struct Correspondence {
  size_t point = 0;
  Vec2 target;
  Eigen::Matrix2f certainty;
  float weight = 1;
};

// Carries what shows of the last fitted pose into the next frame.
std::vector<Correspondence> followFlow(const Visibility& last, const Flow& flow);

// Points followed from the first frame whatever the fit does, so that its errors do not add up.
class Tracks {
 public:
  // The first shot must outlive them.
  Tracks(const Visibility& visibility, const VideoFrame& first, const Terms& terms);

  // A track ends when it is hidden, or no longer looks as it first did.
  std::vector<Correspondence> advance(const Flow& flow, const VideoFrame& next);

 private:
  struct Track {
    Correspondence correspondence;
    Vec2 start;
  };

  const VideoFrame& first_;
  std::vector<Track> tracks_;
};

}  // namespace marrow
