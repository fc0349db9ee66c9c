#include "io/polygon.h"

#include <algorithm>

namespace marrow {
namespace {

using Point = Eigen::Vector2d;

// Bounds the cubic worst case. A polygon that uses it up is finished as a fan.
constexpr size_t kMostTests = 50'000'000;

double turn(const Point& a, const Point& b, const Point& c) {
  return (b - a).x() * (c - a).y() - (b - a).y() * (c - a).x();
}

// The corners as seen from the side where they run anticlockwise.
std::vector<Point> flatten(std::span<const Vec3> positions, std::span<const uint32_t> corners) {
  const auto spoke = [&](size_t i) -> Eigen::Vector3d {
    return (positions[corners[i]] - positions[corners[0]]).cast<double>();
  };
  Eigen::Vector3d normal = Eigen::Vector3d::Zero();
  for (size_t i = 2; i < corners.size(); ++i) normal += spoke(i - 1).cross(spoke(i));
  int axis = 0;
  normal.cwiseAbs().maxCoeff(&axis);
  const float side = normal[axis] < 0 ? -1 : 1;
  std::vector<Point> points;
  points.reserve(corners.size());
  for (const uint32_t corner : corners) {
    points.emplace_back(positions[corner][(axis + 1) % 3], side * positions[corner][(axis + 2) % 3]);
  }
  return points;
}

bool isEar(const Triangle& ear, std::span<const Point> points, std::span<const uint32_t> reflex) {
  const Point& a = points[ear[0]];
  const Point& b = points[ear[1]];
  const Point& c = points[ear[2]];
  return turn(a, b, c) > 0 && std::ranges::none_of(reflex, [&](uint32_t corner) {
           const Point& p = points[corner];
           return p != a && p != b && p != c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 &&
                  turn(c, a, p) >= 0;
         });
}

// Ear clipping: Meisters 1975. Only a corner that is not convex can lie inside an ear.
void clipEars(std::span<const Point> points, std::span<const uint32_t> corners,
              std::vector<uint32_t>& indices) {
  const uint32_t count = corners.size();
  std::vector<uint32_t> next(count);
  std::vector<uint32_t> reflex;
  for (uint32_t i = 0; i < count; ++i) {
    next[i] = (i + 1) % count;
    if (turn(points[(i + count - 1) % count], points[i], points[next[i]]) <= 0) reflex.push_back(i);
  }

  uint32_t at = 0;
  uint32_t misses = 0;
  for (size_t left = count, tests = 0; left >= 3;) {
    const Triangle ear{at, next[at], next[next[at]]};
    const bool stuck = misses >= left || tests > kMostTests;
    if (stuck || isEar(ear, points, reflex)) {
      for (const uint32_t corner : ear) indices.push_back(corners[corner]);
      next[at] = ear[2];
      --left;
      if (!stuck) misses = 0;
    } else {
      at = next[at];
      ++misses;
    }
    if (!stuck) tests += reflex.size() + 1;
  }
}

}  // namespace

std::vector<uint32_t> triangulate(std::span<const Vec3> positions, std::span<const uint32_t> corners,
                                  std::span<const uint32_t> sizes) {
  std::vector<uint32_t> indices;
  indices.reserve(corners.size());
  for (const uint32_t size : sizes) {
    const auto polygon = corners.first(size);
    corners = corners.subspan(size);
    if (size == 3) indices.insert(indices.end(), polygon.begin(), polygon.end());
    if (size > 3) clipEars(flatten(positions, polygon), polygon, indices);
  }
  return indices;
}

}  // namespace marrow
