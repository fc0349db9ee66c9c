#pragma once

#include "geometry/nearest.h"

namespace marrow {

// A place on a mesh.
struct SurfacePoint {
  uint32_t face = 0;
  Vec3 shares = Vec3::Zero();  // of its corners
  float gap = 0;               // from the point that was asked about
  float facing = 0;            // the cosine between its normal and that point's
};

// Finds the nearest point on the triangles around the nearest few samples of a mesh.
class SurfaceFinder {
 public:
  // The mesh must outlive it, and have a triangle.
  explicit SurfaceFinder(const Mesh& mesh);

  // Of two sheets that lie together, it takes the one that faces as `normal` does. That may be zero.
  [[nodiscard]] SurfacePoint nearest(const Vec3& point, const Vec3& normal) const;

 private:
  std::vector<Vec3> sample();

  const Mesh& mesh_;
  std::vector<uint32_t> faces_;  // by sample
  NearestPoints samples_;
  float spacing_;
};

}  // namespace marrow
