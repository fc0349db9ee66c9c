#pragma once

#include <Eigen/Core>
#include <Eigen/Geometry>
#include <array>
#include <cstdint>
#include <vector>

namespace marrow {

using Vec3 = Eigen::Vector3f;
using Box = Eigen::AlignedBox3f;
using Triangle = std::array<uint32_t, 3>;

// Positions are finite and indices are in range. Nothing else is assumed: not winding, not welding.
struct Mesh {
  std::vector<Vec3> positions;
  std::vector<Triangle> triangles;
};

// Points along the face normal; its length is the area.
inline Vec3 areaVector(const Mesh& mesh, const Triangle& triangle) {
  const Vec3& corner = mesh.positions[triangle[0]];
  return 0.5f * (mesh.positions[triangle[1]] - corner).cross(mesh.positions[triangle[2]] - corner);
}

inline float surfaceArea(const Mesh& mesh) {
  double area = 0;
  for (const Triangle& triangle : mesh.triangles) area += areaVector(mesh, triangle).norm();
  return static_cast<float>(area);
}

// A triangle with a repeated corner, which stands for a line or a point.
inline bool isCollapsed(const Triangle& triangle) {
  return triangle[0] == triangle[1] || triangle[1] == triangle[2] || triangle[2] == triangle[0];
}

}  // namespace marrow
