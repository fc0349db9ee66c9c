#include "skeleton/centring.h"

#include <optional>

#include "skeleton/medial/centre_lines.h"
#include "volume/distance.h"

namespace marrow {
namespace {

constexpr float kStep = 0.25f;      // voxels
constexpr float kLongestChord = 6;  // radii. A longer one runs along a limb, or on into the next
constexpr float kMinSlope = 0.15f;
constexpr int kRounds = 6;
constexpr float kTangentSpan = 0.2f;  // of a path

Vec3 nearestInside(const Solid& solid, const Vec3& point) {
  Vec3 nearest = solid.voxels.centre(0);
  for (int voxel = 1; voxel < solid.voxels.count(); ++voxel) {
    const Vec3& centre = solid.voxels.centre(voxel);
    if ((centre - point).squaredNorm() < (nearest - point).squaredNorm()) nearest = centre;
  }
  return nearest;
}

std::optional<Vec3> nearestInsideOnRay(const Solid& solid, const Vec3& point, const Vec3& direction) {
  for (int step = 0; kStep * static_cast<float>(step) < 2 * solid.size; ++step) {
    for (const float sign : {1.0f, -1.0f}) {
      Vec3 tried = point + sign * kStep * static_cast<float>(step) * direction;
      if (solid.depthAt(tried) > 0) return tried;
    }
  }
  return std::nullopt;
}

// Uphill in depth, which leads from the surface to the limb's centre line.
Vec3 deepened(const Solid& solid, Vec3 point, const Vec3& tangent) {
  const Vec3 u = tangent.unitOrthogonal();
  const Vec3 v = tangent.cross(u);
  for (;;) {
    const Vec3 from = point;
    float steepest = kMinSlope;
    // Two voxels each way, as the outer layer is equally shallow all over.
    for (int x = -2; x <= 2; ++x) {
      for (int y = -2; y <= 2; ++y) {
        const Vec3 step = static_cast<float>(x) * u + static_cast<float>(y) * v;
        const float rise = solid.depthAt(from + step) - solid.depthAt(from);
        if (rise <= steepest * step.norm()) continue;
        steepest = rise / step.norm();
        point = from + step;
      }
    }
    if (point == from) return point;
  }
}

}  // namespace

Vec3 centreInSection(const Solid& solid, const Vec3& point, const Vec3& tangent) {
  const Frame& frame = solid.proxy.frame;
  Vec3 inside = frame.enter(point);
  if (solid.depthAt(inside) == 0) inside = nearestInside(solid, inside);
  if (tangent.isZero(0)) return frame.leave(inside);
  const Vec3 along = frame.axes.transpose() * tangent.stableNormalized();
  inside = deepened(solid, inside, along);
  for (int round = 0; round < kRounds; ++round) inside = middleOfSection(solid, inside, along);
  return frame.leave(inside);
}

std::vector<Vec3> centreLine(const Solid& solid, const Vec3& from, const Vec3& to,
                             std::span<const float> shares) {
  const Frame& frame = solid.proxy.frame;
  const Voxels& voxels = solid.voxels;
  Geodesics toEnd(voxels);
  toEnd.addSource(voxels.at(nearestInside(solid, frame.enter(to))), 0, 0);
  toEnd.spread();
  std::vector<int> path{voxels.at(nearestInside(solid, frame.enter(from)))};
  for (int next = path.back();; path.push_back(next)) {
    float least = kFar;
    voxels.forEachNeighbour(path.back(), [&](int neighbour, float step) {
      const float left = toEnd.distance(neighbour);
      if (left < toEnd.distance(path.back()) && left + step < least)
        std::tie(least, next) = std::pair(left + step, neighbour);
    });
    if (next == path.back()) break;
  }
  const auto at = [&](float share) {
    const auto step = std::lround(std::clamp(share, 0.0f, 1.0f) * static_cast<float>(path.size() - 1));
    return frame.leave(voxels.centre(path[step]));
  };
  std::vector<Vec3> points;
  for (const float share : shares)
    points.push_back(centreInSection(solid, at(share), at(share + kTangentSpan) - at(share - kTangentSpan)));
  return points;
}

Vec3 centreOnRay(const Solid& solid, const Vec3& point, const Vec3& direction) {
  const Frame& frame = solid.proxy.frame;
  const Vec3 along = frame.axes.transpose() * direction.stableNormalized();
  const std::optional<Vec3> inside = nearestInsideOnRay(solid, frame.enter(point), along);
  if (!inside) return point;
  const Vec3 near = solid.exitPoint(*inside, -along);
  const Vec3 far = solid.exitPoint(*inside, along);
  const Vec3 middle = (near + far) / 2;
  return frame.leave((far - near).norm() < kLongestChord * (solid.depthAt(middle) + 1) ? middle : *inside);
}

}  // namespace marrow
