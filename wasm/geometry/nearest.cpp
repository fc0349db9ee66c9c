#include "geometry/nearest.h"

#include <nanoflann.hpp>
#include <utility>

namespace marrow {
namespace {

struct Cloud {
  std::vector<Vec3> points;

  // NOLINTBEGIN(readability-identifier-naming): nanoflann looks these names up.
  [[nodiscard]] size_t kdtree_get_point_count() const { return points.size(); }
  [[nodiscard]] float kdtree_get_pt(size_t index, size_t axis) const { return points[index][axis]; }
  template <class Bounds>
  bool kdtree_get_bbox(Bounds& /*bounds*/) const {
    return false;
  }
  // NOLINTEND(readability-identifier-naming)
};

}  // namespace

struct NearestPoints::Tree {
  Cloud cloud;
  nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Cloud>, Cloud, 3> index{3, cloud};
};

NearestPoints::NearestPoints(std::vector<Vec3> points)
    : tree_(std::make_unique<Tree>(Cloud{std::move(points)})) {}
NearestPoints::NearestPoints(NearestPoints&&) noexcept = default;
NearestPoints& NearestPoints::operator=(NearestPoints&&) noexcept = default;
NearestPoints::~NearestPoints() = default;

uint32_t NearestPoints::nearest(const Vec3& point) const {
  uint32_t found = 0;
  float squaredDistance = 0;
  tree_->index.knnSearch(point.data(), 1, &found, &squaredDistance);
  return found;
}

std::vector<uint32_t> NearestPoints::nearest(const Vec3& point, size_t count) const {
  std::vector<uint32_t> found(count);
  std::vector<float> squaredDistances(count);
  found.resize(tree_->index.knnSearch(point.data(), count, found.data(), squaredDistances.data()));
  return found;
}

}  // namespace marrow
