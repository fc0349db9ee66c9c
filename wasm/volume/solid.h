#pragma once

#include "geometry/proxy.h"
#include "volume/voxels.h"

namespace marrow {

// A body as one connected volume. Every length and position here is in voxels.
struct Solid {
  Proxy proxy;  // its frame leads from model space to voxels; its triangles face outward
  Voxels voxels;
  std::vector<float> depth;      // by voxel: distance to the outside, the local radius on a centre line
  std::vector<float> clearance;  // by voxel: distance to any surface, also one buried where limbs touch
  float size = 0;                // the body's longest side
  bool mirrored = false;         // whether the plane x = 0 reflects most of the body onto itself
  float widestGap = 0;           // that had to be bridged between loose parts

  // Zero outside.
  [[nodiscard]] float depthAt(const Vec3& point) const {
    const int voxel = voxels.at(point);
    return voxel < 0 ? 0 : depth[voxel];
  }

  // The last point inside on a ray, or `from` when that is outside.
  [[nodiscard]] Vec3 exitPoint(Vec3 from, const Vec3& direction) const;
};

// The image of a point in the mirror plane.
inline Vec3 reflected(const Vec3& point) {
  return {-point.x(), point.y(), point.z()};
}

struct SolidDetail {
  float voxels = 70000;  // about how many
  bool seeksMirror = true;
};

// Throws Error NO_SURFACE when the triangles have no area.
Solid buildSolid(const Mesh& mesh, const SolidDetail& detail = {});

}  // namespace marrow
