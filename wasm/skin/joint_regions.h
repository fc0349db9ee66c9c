#pragma once

#include "skin/layout.h"

namespace marrow {

// Statistics of the surface region that each joint's weights cover.
struct JointRegions {
  JointRegions(const Mesh& mesh, const Layout& layout, const std::vector<Influences>& weights);

  // By joint.
  std::vector<float> areas;
  std::vector<float> carried;  // its own area and its descendants'
  std::vector<float> girths;   // the mean distance of its surface from its bone
  std::vector<Vec3> centres;

  std::vector<Influences> onShells;  // each shell's mean weights
};

}  // namespace marrow
