#include "geometry/sampling.h"

#include <cmath>

namespace marrow {

SurfaceSamples sampleSurface(const Mesh& mesh, size_t count) {
  SurfaceSamples samples;
  const double areaEach = static_cast<double>(surfaceArea(mesh)) / static_cast<double>(count);
  double passed = 0;
  for (const Triangle& triangle : mesh.triangles) {
    const Vec3 area = areaVector(mesh, triangle);
    passed += area.norm();
    while ((static_cast<double>(samples.points.size()) + 0.5) * areaEach < passed) {
      // The R2 low-discrepancy sequence (Roberts 2018), folded into the triangle.
      const auto index = static_cast<double>(samples.points.size());
      auto u = static_cast<float>(std::fmod(0.5 + 0.7548776662 * index, 1.0));
      auto v = static_cast<float>(std::fmod(0.5 + 0.5698402910 * index, 1.0));
      if (u + v > 1) {
        u = 1 - u;
        v = 1 - v;
      }
      samples.points.emplace_back((1 - u - v) * mesh.positions[triangle[0]] +
                                  u * mesh.positions[triangle[1]] + v * mesh.positions[triangle[2]]);
      samples.normals.push_back(area.normalized());
      samples.faces.push_back(&triangle - mesh.triangles.data());
    }
  }
  return samples;
}

}  // namespace marrow
