#pragma once

#include <optional>

#include "geometry/mesh.h"

namespace marrow {

struct RayHit {
  float distance;  // in lengths of the ray's direction; negative behind its origin
  Vec3 corners;    // barycentric
};

// Where a line meets a triangle, from either side: Moller and Trumbore 1997.
inline std::optional<RayHit> castRay(const Vec3& origin, const Vec3& direction, const Mesh& mesh,
                                     const Triangle& triangle) {
  const Vec3& corner = mesh.positions[triangle[0]];
  const Vec3 first = mesh.positions[triangle[1]] - corner;
  const Vec3 second = mesh.positions[triangle[2]] - corner;
  const Vec3 across = direction.cross(second);
  const float determinant = first.dot(across);
  if (std::abs(determinant) < 1e-12f) return std::nullopt;
  const Vec3 offset = (origin - corner) / determinant;
  const Vec3 turned = offset.cross(first);
  const float u = offset.dot(across);
  const float v = direction.dot(turned);
  const Vec3 corners(1 - u - v, u, v);
  // A little slack, so that a ray along an edge hits one of its triangles.
  if (corners.minCoeff() < -1e-3f) return std::nullopt;
  return RayHit{second.dot(turned), corners};
}

}  // namespace marrow
