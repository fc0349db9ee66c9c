#pragma once

#include "solver/proxy_rig.h"
#include "video/raster.h"
#include "video/viewpoint.h"

namespace marrow {

// A surface sample that is not occluded.
struct VisibleSample {
  size_t point = 0;
  Vec2 position;
  float facing = 0;  // the cosine of its slant
  bool isClear = false;
};

// What the video's camera sees of a posed proxy rig.
struct Visibility {
  Visibility(const ProxyRig& shown, Viewpoint from, int width, int height)
      : proxyRig(shown), viewpoint(std::move(from)), raster(width, height) {}

  void look(std::span<const Vec3> points) {
    posed.assign(points.begin(), points.end());
    raster.draw(camera(), points.first(proxyRig.firstSample()), proxyRig.mesh.triangles);
    visibleSamples.clear();
    for (size_t point = proxyRig.firstSample(); point < proxyRig.firstJoint(); ++point) {
      const Vec3 seen = camera().view(points[point]);
      if (!raster.shows(seen)) continue;
      const float facing = std::abs(proxyRig.normalAt(point, points).dot(camera().toward()));
      visibleSamples.push_back({point, seen.head<2>(), facing, raster.showsClearly(seen)});
    }
  }

  [[nodiscard]] const Camera& camera() const { return viewpoint.camera; }
  // How many pixels a sample covers when it faces the camera.
  [[nodiscard]] float sampleArea() const { return proxyRig.sampleArea * camera().scale * camera().scale; }

  const ProxyRig& proxyRig;
  Viewpoint viewpoint;
  Raster raster;
  std::vector<Vec3> posed;
  std::vector<VisibleSample> visibleSamples;
};

}  // namespace marrow
