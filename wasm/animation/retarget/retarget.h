#pragma once

#include "animation/footing.h"
#include "animation/retarget/recording.h"

namespace marrow {

struct Retargeted {
  std::vector<Clip> clips;            // one per take, with every frame and a name of its own
  std::vector<std::string> unmapped;  // the recording's bones whose motion is lost
};

Retargeted retarget(Recording recording, const Actor& target, const MotionOptions& options);

}  // namespace marrow
