#pragma once

#include <memory>
#include <span>
#include <vector>

#include "geometry/mesh.h"

namespace marrow {

// A k-d tree over at least one point.
class NearestPoints {
 public:
  explicit NearestPoints(std::vector<Vec3> points);
  NearestPoints(NearestPoints&&) noexcept;
  NearestPoints& operator=(NearestPoints&&) noexcept;
  ~NearestPoints();

  [[nodiscard]] uint32_t nearest(const Vec3& point) const;
  // Up to `count` indices, nearest first.
  [[nodiscard]] std::vector<uint32_t> nearest(const Vec3& point, size_t count) const;

 private:
  struct Tree;
  std::unique_ptr<Tree> tree_;
};

}  // namespace marrow
