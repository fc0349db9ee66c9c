#pragma once

#include <string>
#include <vector>

#include "animation/footing.h"

// The built-in motions.
namespace marrow {

// Those that suit a body. The first is its natural locomotion.
std::vector<std::string> motionsFor(const Actor& actor);

// A seamless loop. Throws WRONG_BODY for a motion that does not suit.
Clip makeMotion(const Actor& actor, const std::string& name, const MotionOptions& options);

}  // namespace marrow
