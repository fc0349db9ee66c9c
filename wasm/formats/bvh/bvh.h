#pragma once

#include <string>
#include <string_view>

#include "animation/retarget/recording.h"

namespace marrow {

// One take, called `name`. The skeleton is in the pose of its offsets, and an End Site is a tip.
Recording readBvh(std::string_view text, const std::string& name);

}  // namespace marrow
