#pragma once

#include "anatomy/skeleton.h"
#include "skin/paint/paint_surface.h"
#include "skin/weights.h"

namespace marrow {

// A correction of weights by hand. It can be made again on new weights.
struct Touch {
  enum class Kind : uint8_t { Pin, Paint, Smooth };

  Kind kind = Kind::Paint;
  int joint = 0;                   // unused by Smooth
  Stroke stroke;                   // a pin's may have an infinite radius, and then takes a whole part
  std::vector<uint32_t> vertices;  // a selection, in place of the stroke
  float strength = 1;              // 0 to 1. Paint with one below zero takes weight off the joint
};

void applyTouch(const PaintSurface& paintSurface, const Skeleton& skeleton, const Touch& touch,
                Weights& weights);

}  // namespace marrow
