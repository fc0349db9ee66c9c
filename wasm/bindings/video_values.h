#pragma once

#include "bindings/values.h"
#include "video/video.h"

// Copies pictures and videos between JavaScript's plain data, typed in web/fit, and the core's values.
namespace marrow::js {

// At this size, or for a size of zero at its own, within a million pixels or so.
Image<Colour> toImage(const val& pixels, Eigen::Vector2i size = Eigen::Vector2i::Zero());
val fromImage(const Image<Colour>& image);

Video toVideo(const val& reel);
Progress toProgress(const val& request);

}  // namespace marrow::js
