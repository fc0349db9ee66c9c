#pragma once

#include "skeleton/medial/body_frame.h"
#include "skeleton/medial/limbs.h"

namespace marrow {

// The joints along a trunk that runs from tail to head, as arcs.
struct Spine {
  float hips = 0;
  std::vector<float> back;  // from the hips forward, without them
  std::vector<float> neck;
  std::optional<float> head;
  std::vector<float> snout;   // what runs on from the head, such as an elephant's trunk
  std::vector<float> tail;    // from the hips backward
  Vec3 crown = Vec3::Zero();  // where the last bone forward ends
};

Spine placeSpine(const Solid& solid, const MedialBody& anatomy, const BodyFrameGuess& bodyFrame);

}  // namespace marrow
