#pragma once

#include <string>
#include <string_view>

#include "pose/limbs.h"

namespace marrow {

// From a word of the name: `LeftArm`, `arm_l`, `Bip01 R Thigh`.
Side sideInName(std::string_view name);

// The name with left and right exchanged.
std::string mirroredName(std::string_view name);

}  // namespace marrow
