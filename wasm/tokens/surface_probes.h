#pragma once

#include "recognition/label_field.h"

namespace marrow {

// The first patches of a body's cloud, which the token model sees beside its candidates.
constexpr int kSurfaceProbes = 192;

// One labelled patch of the surface, in body space.
struct SurfaceProbe {
  Vec3 position;
  Vec3 normal;
  float radius = 0;  // of the limb beneath it
  LabelChances labels;

  // The middle of that limb.
  [[nodiscard]] Vec3 axis() const { return position - radius * normal; }
};

struct SurfaceProbes {
  std::vector<SurfaceProbe> all;
  std::vector<std::array<int, 2>> neighbours;  // joined by flesh, and not only near

  // What the flesh around a point inside the body is.
  [[nodiscard]] LabelChances labelsAround(const Vec3& point) const;
};

// `frame` leads from voxels to body space.
SurfaceProbes probeSurface(const Cloud& cloud, const LabelTable& labels, const Frame& frame);

}  // namespace marrow
