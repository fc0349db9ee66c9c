#pragma once

#include "geometry/mesh.h"

namespace marrow {

inline Vec3 centroidOf(const Mesh& mesh, const Triangle& triangle) {
  return (mesh.positions[triangle[0]] + mesh.positions[triangle[1]] + mesh.positions[triangle[2]]) / 3;
}

// Weighted by area. Zero for a vertex that no triangle uses.
inline std::vector<Vec3> vertexNormals(const Mesh& mesh) {
  std::vector<Vec3> normals(mesh.positions.size(), Vec3::Zero());
  for (const Triangle& triangle : mesh.triangles) {
    const Vec3 area = areaVector(mesh, triangle);
    for (const uint32_t corner : triangle) normals[corner] += area;
  }
  for (Vec3& normal : normals) normal.normalize();
  return normals;
}

// About the angle by which the surface folds inward along an edge, in radians. Zero where it is convex.
inline float concavityAlong(const Vec3& edge, const Vec3& fromNormal, const Vec3& toNormal) {
  return std::max(0.0f, edge.normalized().dot(fromNormal - toNormal));
}

// A third of the triangles around each vertex.
inline std::vector<float> vertexAreas(const Mesh& mesh) {
  std::vector<float> areas(mesh.positions.size());
  for (const Triangle& triangle : mesh.triangles) {
    const float area = areaVector(mesh, triangle).norm();
    for (const uint32_t corner : triangle) areas[corner] += area / 3;
  }
  return areas;
}

}  // namespace marrow
