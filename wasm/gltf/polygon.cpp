#include "gltf/polygon.h"

#include <algorithm>
#include <deque>

namespace marrow {
namespace {

using Point = Eigen::Vector2d;

// Bounds the cubic worst case. A polygon that uses it up is finished as a fan.
constexpr size_t kMaxTests = 50'000'000;

double signedArea(const Point& a, const Point& b, const Point& c) {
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
  return signedArea(a, b, c) > 0 && std::ranges::none_of(reflex, [&](uint32_t corner) {
           const Point& p = points[corner];
           return p != a && p != b && p != c && signedArea(a, b, p) >= 0 && signedArea(b, c, p) >= 0 &&
                  signedArea(c, a, p) >= 0;
         });
}

// Ear clipping: Meisters 1975. Only a corner that is not convex can lie inside an ear.
// The triangles index `points`. A convex polygon becomes a fan about `at`.
std::vector<Triangle> clipEars(std::span<const Point> points, uint32_t at) {
  const uint32_t count = points.size();
  std::vector<Triangle> ears;
  std::vector<uint32_t> next(count);
  std::vector<uint32_t> reflex;
  for (uint32_t i = 0; i < count; ++i) {
    next[i] = (i + 1) % count;
    if (signedArea(points[(i + count - 1) % count], points[i], points[next[i]]) <= 0) reflex.push_back(i);
  }

  uint32_t misses = 0;
  for (size_t left = count, tests = 0; left >= 3;) {
    const Triangle ear{at, next[at], next[next[at]]};
    const bool stuck = misses >= left || tests > kMaxTests;
    if (stuck || isEar(ear, points, reflex)) {
      ears.push_back(ear);
      next[at] = ear[2];
      --left;
      if (!stuck) misses = 0;
    } else {
      at = next[at];
      ++misses;
    }
    if (!stuck) tests += reflex.size() + 1;
  }
  return ears;
}

void startAt(Triangle& triangle, uint32_t corner) {
  while (triangle[0] != corner) triangle = {triangle[1], triangle[2], triangle[0]};
}

// Orders a polygon's triangles as a fan about a corner that they all share, if one is not `taken`.
bool makeFan(std::vector<Triangle>& ears, std::span<const uint32_t> corners, uint32_t taken) {
  for (const uint32_t hub : Triangle(ears[0])) {
    const auto hasHub = [&](const Triangle& ear) { return std::ranges::count(ear, hub) > 0; };
    if (corners[hub] == taken || !std::ranges::all_of(ears, hasHub)) continue;
    for (Triangle& ear : ears) startAt(ear, hub);
    std::ranges::sort(ears, {},
                      [&](const Triangle& ear) { return (ear[1] + corners.size() - hub) % corners.size(); });
    return true;
  }
  return false;
}

void addPolygon(std::span<const Vec3> positions, std::span<const uint32_t> corners,
                std::vector<uint32_t>& indices) {
  const auto lastHub = [&] { return indices.empty() ? UINT32_MAX : indices[indices.size() - 3]; };
  const std::vector<Point> points = flatten(positions, corners);
  std::vector<Triangle> ears = clipEars(points, 0);
  bool isFan = makeFan(ears, corners, lastHub());
  if (!isFan && corners[0] == lastHub()) isFan = makeFan(ears = clipEars(points, 1), corners, lastHub());
  for (Triangle& ear : ears) {
    if (!isFan && corners[ear[0]] == lastHub()) startAt(ear, ear[1]);
    for (const uint32_t corner : ear) indices.push_back(corners[corner]);
  }
}

}  // namespace

std::vector<uint32_t> triangulate(std::span<const Vec3> positions, std::span<const uint32_t> corners,
                                  std::span<const uint32_t> sizes) {
  std::vector<uint32_t> indices;
  indices.reserve(corners.size());
  const bool hasPolygons = std::ranges::any_of(sizes, [](uint32_t size) { return size > 3; });
  for (const uint32_t size : sizes) {
    const auto polygon = corners.first(size);
    corners = corners.subspan(size);
    if (size == 3 && !hasPolygons) indices.insert(indices.end(), polygon.begin(), polygon.end());
    if (size >= 3 && hasPolygons) addPolygon(positions, polygon, indices);
  }
  return indices;
}

Polygons toPolygons(std::span<const Triangle> triangles, bool areFans) {
  Polygons polygons;
  std::deque<uint32_t> rim;
  for (size_t next = 0; next < triangles.size();) {
    const Triangle& first = triangles[next++];
    rim.assign({first[1], first[2]});
    for (; areFans && next < triangles.size() && triangles[next][0] == first[0]; ++next) {
      const Triangle& blade = triangles[next];
      if (blade[1] == rim.back() && blade[2] != rim.front()) {
        rim.push_back(blade[2]);
      } else if (blade[2] == rim.front() && blade[1] != rim.back()) {
        rim.push_front(blade[1]);
      } else {
        break;
      }
    }
    polygons.corners.push_back(first[0]);
    polygons.corners.insert(polygons.corners.end(), rim.begin(), rim.end());
    polygons.sizes.push_back(rim.size() + 1);
  }
  return polygons;
}

}  // namespace marrow
