#pragma once

#include "fit/puppet.h"
#include "video/raster.h"
#include "video/viewpoint.h"

namespace marrow {

// A sample of the skin that nothing hides.
struct Glimpse {
  size_t point = 0;
  Vec2 place;
  float facing = 0;  // the cosine of its slant
  bool isClear = false;
};

// What the video's camera sees of a posed puppet.
struct Sight {
  Sight(const Puppet& shown, Viewpoint from, int width, int height)
      : puppet(shown), viewpoint(std::move(from)), raster(width, height) {}

  void look(std::span<const Vec3> points) {
    posed.assign(points.begin(), points.end());
    raster.draw(camera(), points.first(puppet.firstSample()), puppet.mesh.triangles);
    glimpses.clear();
    for (size_t point = puppet.firstSample(); point < puppet.firstJoint(); ++point) {
      const Vec3 seen = camera().view(points[point]);
      if (!raster.shows(seen)) continue;
      const float facing = std::abs(puppet.normalAt(point, points).dot(camera().toward()));
      glimpses.push_back({point, seen.head<2>(), facing, raster.showsClearly(seen)});
    }
  }

  [[nodiscard]] const Camera& camera() const { return viewpoint.camera; }
  // How many pixels a sample covers when it faces the camera.
  [[nodiscard]] float sampleArea() const { return puppet.sampleArea * camera().scale * camera().scale; }

  const Puppet& puppet;
  Viewpoint viewpoint;
  Raster raster;
  std::vector<Vec3> posed;
  std::vector<Glimpse> glimpses;
};

}  // namespace marrow
