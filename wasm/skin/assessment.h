#pragma once

#include <span>

#include "anatomy/skeleton.h"
#include "geometry/notice.h"
#include "skin/weights.h"
#include "volume/solid.h"

namespace marrow {

struct Layout;

struct Flaw {
  Notice notice;
  Vec3 centre = Vec3::Zero();  // of a sphere around the flaw, in model space
  float radius = 0;
};

struct SkinAssessment {
  std::vector<Flaw> flaws;  // worst first, and few
  float quality = 1;        // 0 to 1
};

// Bends each joint in turn, to first order, and finds where the surface would tear. The weights are for the
// solid's own mesh.
SkinAssessment assessSkin(const Solid& solid, const Skeleton& skeleton, const Weights& weights);
// The same, for a skeleton that is laid out already. Nothing counts against the `excused` vertices of the
// mesh, such as those of a prop or along a cut.
SkinAssessment assessSkin(const Solid& solid, const Layout& layout, const Weights& weights,
                          std::span<const uint32_t> excused = {});

}  // namespace marrow
