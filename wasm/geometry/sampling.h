#pragma once

#include "geometry/mesh.h"

namespace marrow {

struct SurfaceSamples {
  std::vector<Vec3> points;
  std::vector<Vec3> normals;    // unit; the sign follows the winding
  std::vector<uint32_t> faces;  // ascending
};

// About `count` points spread evenly by area, the same on every run. None when the mesh has no area.
SurfaceSamples sampleSurface(const Mesh& mesh, size_t count);

}  // namespace marrow
