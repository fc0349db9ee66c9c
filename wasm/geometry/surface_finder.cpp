#include "geometry/surface_finder.h"

#include "geometry/measures.h"
#include "geometry/sampling.h"
#include "geometry/segment.h"

namespace marrow {
namespace {

constexpr size_t kSamples = 60'000;
constexpr size_t kTried = 16;
constexpr float kBackCost = 0.3f;  // of the samples' spacing

// The barycentric coordinates of a triangle's nearest point.
Vec3 nearestShares(const std::array<Vec3, 3>& corners, const Vec3& point) {
  const Vec3 normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
  Vec3 shares;
  for (int corner = 0; corner < 3; ++corner)
    shares[corner] = (corners[(corner + 1) % 3] - point).cross(corners[(corner + 2) % 3] - point).dot(normal);
  if (shares.minCoeff() >= 0 && shares.sum() > 0) return shares / shares.sum();
  float least = std::numeric_limits<float>::infinity();
  for (int from = 0; from < 3; ++from) {
    const Segment edge{corners[from], corners[(from + 1) % 3]};
    const Vec3 foot = edge.nearest(point);
    if (!((foot - point).norm() < least)) continue;
    least = (foot - point).norm();
    const float along = edge.length() > 0 ? std::min((foot - edge.from).norm() / edge.length(), 1.0f) : 0;
    shares = (1 - along) * Vec3::Unit(from) + along * Vec3::Unit((from + 1) % 3);
  }
  return shares;
}

}  // namespace

SurfaceFinder::SurfaceFinder(const Mesh& mesh)
    : mesh_(mesh), samples_(sample()), spacing_(std::sqrt(surfaceArea(mesh) / kSamples)) {}

// Every face has one, however small, and a large face has many.
std::vector<Vec3> SurfaceFinder::sample() {
  SurfaceSamples even =
      mesh_.triangles.size() < 2 * kSamples ? sampleSurface(mesh_, kSamples) : SurfaceSamples();
  faces_ = std::move(even.faces);
  for (uint32_t face = 0; face < mesh_.triangles.size(); ++face) {
    even.points.push_back(centroidOf(mesh_, mesh_.triangles[face]));
    faces_.push_back(face);
  }
  return std::move(even.points);
}

SurfacePoint SurfaceFinder::nearest(const Vec3& point, const Vec3& normal) const {
  SurfacePoint best;
  float least = std::numeric_limits<float>::infinity();
  for (const uint32_t found : samples_.nearest(point, kTried)) {
    const Triangle& face = mesh_.triangles[faces_[found]];
    const std::array corners{mesh_.positions[face[0]], mesh_.positions[face[1]], mesh_.positions[face[2]]};
    const Vec3 shares = nearestShares(corners, point);
    const float gap =
        (shares[0] * corners[0] + shares[1] * corners[1] + shares[2] * corners[2] - point).norm();
    const float facing = areaVector(mesh_, face).normalized().dot(normal);
    const float cost = gap + (facing < 0 ? kBackCost * spacing_ : 0);
    if (cost < least)
      std::tie(least, best) = std::pair(cost, SurfacePoint{faces_[found], shares, gap, facing});
  }
  return best;
}

}  // namespace marrow
