#pragma once

#include "video/flow.h"
#include "video/terms.h"
#include "video/visibility.h"

namespace marrow {

// A point of the proxy rig, and where it is in a frame.
struct Correspondence {
  size_t point = 0;
  Vec2 target;
  Eigen::Matrix2f certainty;
  float weight = 1;
};

// Follows the visible samples of the last fitted pose into the next frame, by optical flow.
std::vector<Correspondence> followFlow(const Visibility& last, const Flow& flow);

// Points tracked from the first frame independently of the fit, so that the fit does not drift.
class Tracks {
 public:
  // The first frame must outlive them.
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
