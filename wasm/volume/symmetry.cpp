#include "volume/symmetry.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <numbers>

#include "geometry/frame.h"
#include "geometry/nearest.h"
#include "geometry/sampling.h"
#include "volume/voxelize.h"

namespace marrow {
namespace {

constexpr size_t kSamples = 8000;
constexpr size_t kProbeStride = 20;
constexpr float kMatchDistance = 0.008f;
constexpr float kMinMatch = 0.6f;
// A body in a T is nearly symmetric from front to back too, but only its true mirror pairs limbs up.
constexpr float kPairedBonus = 0.5f;
constexpr float kResolution = 96;
constexpr float kTie = 0.02f;          // an earlier candidate wins unless beaten by this much
constexpr float kAxisSnap = 0.99996f;  // half a degree

class Matcher {
 public:
  explicit Matcher(SurfaceSamples samples) : samples_(std::move(samples)), tree_(samples_.points) {}

  // 0 to 1: how much of the surface lands on itself.
  [[nodiscard]] float score(const Plane& plane) const {
    float sum = 0;
    float probes = 0;
    for (size_t probe = 0; probe < samples_.points.size(); probe += kProbeStride, ++probes) {
      sum += match(plane, probe, kMatchDistance).weight;
    }
    return sum / probes;
  }

  // The share of the surface that has open air between it and its image, as a pair of legs has.
  [[nodiscard]] float paired(const Plane& plane, const Occupancy& body) const {
    const auto apart = std::ranges::count_if(samples_.points, [&](const Vec3& point) {
      const int cell = body.grid.cellAt(kResolution * plane.projection(point));
      return cell < 0 || body.cells[cell] == Cell::kEmpty;
    });
    return static_cast<float>(apart) / static_cast<float>(samples_.points.size());
  }

  // One Gauss-Newton step of point-to-plane ICP between the surface and its reflection.
  [[nodiscard]] Plane refine(const Plane& plane, float tolerance) const {
    const Vec3 normal = plane.normal();
    const Vec3 u = normal.unitOrthogonal();
    const Vec3 v = normal.cross(u);
    Eigen::Matrix3f system = 1e-3f * Eigen::Matrix3f::Identity();
    Vec3 pull = Vec3::Zero();
    for (size_t probe = 0; probe < samples_.points.size(); probe += kProbeStride) {
      const auto [facing, gap, weight] = match(plane, probe, tolerance);
      const Vec3& point = samples_.points[probe];
      const Vec3 byTilt = facing.dot(normal) * point + plane.signedDistance(point) * facing;
      const Vec3 slope = -2 * Vec3(byTilt.dot(u), byTilt.dot(v), facing.dot(normal));
      system += weight * slope * slope.transpose();
      pull -= weight * gap * slope;
    }
    const Vec3 step = system.inverse() * pull;
    return {(normal + step.x() * u + step.y() * v).normalized(), plane.offset() + step.z()};
  }

 private:
  struct Match {
    Vec3 normal;
    float gap;
    float weight;
  };

  [[nodiscard]] Match match(const Plane& plane, size_t probe, float tolerance) const {
    const Vec3 image =
        samples_.points[probe] - 2 * plane.signedDistance(samples_.points[probe]) * plane.normal();
    const uint32_t found = tree_.nearest(image);
    const Vec3 offset = image - samples_.points[found];
    const float gap = offset.dot(samples_.normals[found]);
    // Sliding along the surface counts for little: it is mostly the spacing of the samples.
    const float miss = (gap * gap + 0.02f * offset.squaredNorm()) / (tolerance * tolerance);
    return {samples_.normals[found], gap, std::max(0.0f, 1 - miss)};
  }

  SurfaceSamples samples_;
  NearestPoints tree_;
};

// Through the centroid: across each model axis, then each principal axis that is not one of those.
std::vector<Plane> candidatePlanes(const std::vector<Vec3>& points) {
  Vec3 centroid = Vec3::Zero();
  for (const Vec3& point : points) centroid += point / static_cast<float>(points.size());
  Eigen::Matrix3f spread = Eigen::Matrix3f::Zero();
  for (const Vec3& point : points) spread += (point - centroid) * (point - centroid).transpose();
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix3f> principal;
  principal.computeDirect(spread);

  std::vector<Plane> planes;
  const auto consider = [&](const Vec3& normal) {
    const auto isAlike = [&](const Plane& plane) { return std::abs(plane.normal().dot(normal)) > 0.995f; };
    if (std::ranges::none_of(planes, isAlike)) planes.emplace_back(normal, centroid);
  };
  for (const int axis : {0, 2, 1}) consider(Vec3::Unit(axis));
  for (int axis = 0; axis < 3; ++axis) consider(principal.eigenvectors().col(axis));
  if (planes.size() == 3) return planes;

  // Two axes of like spread, as in a T, are turned to any angle by a small prop: try those in between.
  for (int axis = 0; axis < 2; ++axis) {
    if (2 * principal.eigenvalues()[axis] < principal.eigenvalues()[axis + 1]) continue;
    const Eigen::AngleAxisf step(std::numbers::pi_v<float> / 8, principal.eigenvectors().col((axis + 2) % 3));
    Vec3 normal = principal.eigenvectors().col(axis);
    for (int turn = 1; turn < 8; ++turn) consider(normal = step * normal);
  }
  return planes;
}

}  // namespace

std::optional<Plane> findMirrorPlane(const Mesh& mesh) {
  SurfaceSamples samples = sampleSurface(mesh, kSamples);
  if (samples.points.empty()) return std::nullopt;
  const std::vector<Plane> candidates = candidatePlanes(samples.points);
  const Matcher matcher(std::move(samples));
  const Occupancy body = voxelize(Frame{.unit = 1 / kResolution}.enter(mesh));

  std::optional<Plane> best;
  float toBeat = 0;
  for (Plane plane : candidates) {
    for (const float tolerance : {16.0f, 16.0f, 8.0f, 8.0f, 4.0f, 4.0f, 2.0f, 1.0f, 1.0f})
      plane = matcher.refine(plane, tolerance * kMatchDistance);
    const float match = matcher.score(plane);
    if (const float score = match * (1 + kPairedBonus * matcher.paired(plane, body));
        match > kMinMatch && score > toBeat) {
      best = plane;
      toBeat = score + kTie;
    }
  }
  if (!best) return best;

  // An artist's plane is exactly across an axis, and usually halves the bounding box.
  if (best->normal().cwiseAbs().maxCoeff() > kAxisSnap) best->normal() = best->normal().array().round();
  if (std::abs(best->offset()) < 0.002f) best->offset() = 0;
  return best;
}

}  // namespace marrow
