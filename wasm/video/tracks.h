#pragma once

#include "video/flow.h"
#include "video/sight.h"
#include "video/terms.h"

namespace marrow {

// Where a frame shows one point of the puppet.
struct Lead {
  size_t point = 0;
  Vec2 target;
  Eigen::Matrix2f certainty;
  float weight = 1;
};

// Carries what shows of the last fitted pose into the next frame.
std::vector<Lead> followFlow(const Sight& last, const Flow& flow);

// Points followed from the first frame whatever the fit does, so that its errors do not add up.
class Tracks {
 public:
  // The first shot must outlive them.
  Tracks(const Sight& sight, const Shot& first, const Terms& terms);

  // A track ends when it is hidden, or no longer looks as it first did.
  std::vector<Lead> advance(const Flow& flow, const Shot& next);

 private:
  struct Track {
    Lead lead;
    Vec2 start;
  };

  const Shot& first_;
  std::vector<Track> tracks_;
};

}  // namespace marrow
