#include "gltf/polygon.h"

#include <ufbx/ufbx.h>

#include <algorithm>
#include <deque>
#include <numeric>

namespace marrow {
namespace {

// Ear clipping has no bound on its time, so a polygon with more corners becomes a fan, even a wrong one.
constexpr size_t kMaxClippedCorners = 4000;

// Whether a fan about one corner covers the polygon: all of its triangles face the way the polygon does.
bool isStarShaped(std::span<const Vec3> positions, std::span<const uint32_t> corners, size_t hub) {
  const auto blade = [&](size_t step) -> Eigen::Vector3d {
    const auto spoke = [&](size_t corner) -> Eigen::Vector3d {
      return (positions[corners[corner % corners.size()]] - positions[corners[hub]]).cast<double>();
    };
    return spoke(hub + step - 1).cross(spoke(hub + step));
  };
  Eigen::Vector3d normal = Eigen::Vector3d::Zero();
  for (size_t step = 2; step < corners.size(); ++step) normal += blade(step);
  for (size_t step = 2; step < corners.size(); ++step) {
    if (blade(step).dot(normal) <= 0) return false;
  }
  return true;
}

// Three indices into `corners` per triangle.
std::vector<uint32_t> clipEars(std::span<const Vec3> positions, std::span<const uint32_t> corners) {
  std::vector<ufbx_vec3> points;
  for (const uint32_t corner : corners) {
    const Eigen::Vector3d point = (positions[corner] - positions[corners[0]]).cast<double>();
    std::ranges::copy(point, std::begin(points.emplace_back().v));
  }
  std::vector<uint32_t> order(corners.size());
  std::iota(order.begin(), order.end(), 0U);
  ufbx_mesh mesh{};
  mesh.num_indices = order.size();
  mesh.vertex_position.values = {points.data(), points.size()};
  mesh.vertex_position.indices = {order.data(), order.size()};
  std::vector<uint32_t> triangles(3 * (corners.size() - 2));
  ufbx_triangulate_face(triangles.data(), triangles.size(), &mesh, {0, static_cast<uint32_t>(order.size())});
  return triangles;
}

// Only a fan can be told from its neighbours, and ufbx seldom makes one, so it gets only what no fan covers.
void addPolygon(std::span<const Vec3> positions, std::span<const uint32_t> corners,
                std::vector<uint32_t>& indices) {
  const auto isLastHub = [&](uint32_t vertex) { return !indices.empty() && indices.end()[-3] == vertex; };
  const auto addFan = [&](size_t hub) {
    for (size_t step = 2; step < corners.size(); ++step) {
      for (const size_t corner : {hub, hub + step - 1, hub + step})
        indices.push_back(corners[corner % corners.size()]);
    }
  };
  // Corner 2 comes second, as it gives a quad the same diagonal.
  for (const size_t hub : {0, 2, 1, 3, 4, 5, 6, 7}) {
    if (hub >= corners.size() || isLastHub(corners[hub]) || !isStarShaped(positions, corners, hub)) continue;
    addFan(hub);
    return;
  }
  if (corners.size() <= 4 || corners.size() > kMaxClippedCorners) {
    addFan(isLastHub(corners[0]) ? 2 : 0);
    return;
  }
  const std::vector<uint32_t> triangles = clipEars(positions, corners);
  for (size_t first = 0; first < triangles.size(); first += 3) {
    const size_t start = isLastHub(corners[triangles[first]]) ? 1 : 0;
    for (size_t step = 0; step < 3; ++step) indices.push_back(corners[triangles[first + (start + step) % 3]]);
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
