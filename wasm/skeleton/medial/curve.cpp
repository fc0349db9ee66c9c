#include "skeleton/medial/curve.h"

#include <algorithm>

namespace marrow {
Curve::Curve(std::vector<Vec3> points) : points_(std::move(points)), arcs_{0} {
  for (size_t index = 1; index < points_.size(); ++index) {
    arcs_.push_back(arcs_.back() + (points_[index] - points_[index - 1]).norm());
  }
}

Vec3 Curve::at(float arc) const {
  if (arc <= 0) return start();
  if (arc >= length()) return end();
  const auto after = std::ranges::upper_bound(arcs_, arc) - arcs_.begin();
  const float share = (arc - arcs_[after - 1]) / (arcs_[after] - arcs_[after - 1]);
  return points_[after - 1] + share * (points_[after] - points_[after - 1]);
}

float Curve::nearestArc(const Vec3& point) const {
  const auto nearest =
      std::ranges::min_element(points_, {}, [&](const Vec3& own) { return (own - point).squaredNorm(); });
  return arcs_[nearest - points_.begin()];
}

Curve Curve::part(float from, float to) const {
  const int steps = 1 + static_cast<int>(std::abs(to - from));
  std::vector<Vec3> points;
  for (int step = 0; step <= steps; ++step) {
    points.push_back(at(std::lerp(from, to, static_cast<float>(step) / static_cast<float>(steps))));
  }
  return Curve(std::move(points));
}

Curve Curve::startingFrom(const Vec3& point) const {
  std::vector<Vec3> points{point};
  points.insert(points.end(), points_.begin(), points_.end());
  const Curve longer(std::move(points));
  return longer.part(0, longer.length());
}

Curve Curve::mirrored() const {
  std::vector<Vec3> points = points_;
  for (Vec3& point : points) point = reflected(point);
  return Curve(std::move(points));
}

float meanRadius(const Solid& solid, const Curve& curve) {
  float sum = 0;
  for (const Vec3& point : curve.points()) sum += solid.depthAt(point);
  return std::max(0.5f, sum / static_cast<float>(curve.points().size()));
}

}  // namespace marrow
