#pragma once

#include "animation/clip.h"
#include "bindings/values.h"

// Copies clips between JavaScript's plain data and the core's values.
namespace marrow::js {

// The clips must have passed `copyClips` in web/motion/clips.ts. Undefined is none.
std::vector<Clip> toClips(const val& clips);

val fromClip(const Clip& clip);
val fromClips(std::span<const Clip> clips);

}  // namespace marrow::js
