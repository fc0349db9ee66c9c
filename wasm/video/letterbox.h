#pragma once

#include "solver/image.h"

// The plain bars that pad a video to another shape, which would be taken for its background.
namespace marrow {

// How wide they are at the sides, and at the top and bottom, as shares of the picture. Zero without.
Vec2 findLetterbox(const Image<Colour>& picture);

Image<Colour> cropLetterbox(Image<Colour> picture, const Vec2& bars);

}  // namespace marrow
