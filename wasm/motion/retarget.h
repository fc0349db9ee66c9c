#pragma once

#include "motion/footing.h"
#include "motion/recording.h"

namespace marrow {

struct Retargeted {
  std::vector<Clip> clips;            // one a take, with every frame and a name of its own
  std::vector<std::string> unmapped;  // the recording's bones whose motion is lost
};

Retargeted retarget(Recording recording, const Actor& target, const MotionOptions& options);

}  // namespace marrow
