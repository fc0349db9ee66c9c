#pragma once

#include "volume/solid.h"

namespace marrow {

// A line through the body, measured by arc length from its start. In voxels.
class Curve {
 public:
  // At least one point.
  explicit Curve(std::vector<Vec3> points);

  [[nodiscard]] const std::vector<Vec3>& points() const { return points_; }
  [[nodiscard]] const Vec3& start() const { return points_.front(); }
  [[nodiscard]] const Vec3& end() const { return points_.back(); }
  [[nodiscard]] float length() const { return arcs_.back(); }

  // Arcs beyond the ends stop there.
  [[nodiscard]] Vec3 at(float arc) const;
  // Of the chord between two arcs; zero where that has no length.
  [[nodiscard]] Vec3 direction(float from, float to) const { return (at(to) - at(from)).normalized(); }
  [[nodiscard]] float nearestArc(const Vec3& point) const;

  // The stretch between two arcs, in that order, with a point about every voxel.
  [[nodiscard]] Curve part(float from, float to) const;
  [[nodiscard]] Curve reversed() const { return part(length(), 0); }
  [[nodiscard]] Curve startingFrom(const Vec3& point) const;
  [[nodiscard]] Curve mirrored() const;

 private:
  std::vector<Vec3> points_;
  std::vector<float> arcs_;
};

float meanRadius(const Solid& solid, const Curve& curve);

}  // namespace marrow
