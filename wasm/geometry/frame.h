#pragma once

#include "geometry/mesh.h"

namespace marrow {

// A turned, scaled and shifted space. The origin is subtracted first, so far-off models keep their precision.
struct Frame {
  Vec3 origin = Vec3::Zero();
  Eigen::Matrix3f axes = Eigen::Matrix3f::Identity();  // columns, orthonormal and right-handed
  float unit = 1;

  [[nodiscard]] Vec3 enter(const Vec3& outer) const { return axes.transpose() * (outer - origin) / unit; }
  [[nodiscard]] Vec3 leave(const Vec3& inner) const { return origin + axes * inner * unit; }

  // The frame that enters this one and then `inner`.
  [[nodiscard]] Frame then(const Frame& inner) const {
    return {leave(inner.origin), axes * inner.axes, unit * inner.unit};
  }

  [[nodiscard]] Mesh enter(Mesh mesh) const {
    for (Vec3& position : mesh.positions) position = enter(position);
    return mesh;
  }
};

}  // namespace marrow
