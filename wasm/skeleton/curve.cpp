#include "skeleton/curve.h"

#include <algorithm>
#include <numbers>

namespace marrow {
namespace {

constexpr float kChord = 2.2f;
constexpr float kKeepDepth = 0.75f;

// Chords longer than a few radii run into another limb or along a sheet, and are not counted.
Vec3 middleOfSection(const Solid& solid, const Vec3& point, const Vec3& tangent) {
  constexpr int chords = 8;
  const float radius = solid.depthAt(point);
  if (radius == 0 || tangent.isZero()) return point;
  const float longest = kChord * (radius + 1);
  const Vec3 u = tangent.unitOrthogonal();
  const Vec3 v = tangent.cross(u);
  Vec3 shift = Vec3::Zero();
  for (int chord = 0; chord < chords; ++chord) {
    const float angle = std::numbers::pi_v<float> * static_cast<float>(chord) / chords;
    const Vec3 ray = std::cos(angle) * u + std::sin(angle) * v;
    const Vec3 ahead = solid.exitPoint(point, ray) - point;
    const Vec3 behind = solid.exitPoint(point, -ray) - point;
    if (std::max(ahead.norm(), behind.norm()) < longest) shift += (ahead + behind) / chords;
  }
  return solid.depthAt(point + shift) >= kKeepDepth * radius ? point + shift : point;
}

// More where the body is thick, since wobbles there are wider. The ends stay.
Curve smoothed(const Solid& solid, const Curve& curve) {
  const std::vector<Vec3>& points = curve.points();
  std::vector<Vec3> smooth;
  for (size_t index = 0; index < points.size(); ++index) {
    const auto window = static_cast<size_t>(1.5f + 0.4f * solid.depthAt(points[index]));
    const size_t half = std::min({window, index, points.size() - 1 - index});
    Vec3 sum = Vec3::Zero();
    for (size_t other = index - half; other <= index + half; ++other) sum += points[other];
    const Vec3 mean = sum / static_cast<float>(2 * half + 1);
    smooth.push_back(solid.depthAt(mean) > 0 ? mean : points[index]);
  }
  return Curve(std::move(smooth));
}

}  // namespace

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

Curve centred(const Solid& solid, const Curve& curve) {
  Curve result = smoothed(solid, curve.part(0, curve.length()));
  for (int pass = 0; pass < 2; ++pass) {
    std::vector<Vec3> points = result.points();
    for (Vec3& point : points) {
      const float arc = result.nearestArc(point);
      const float window = 2 + solid.depthAt(point);
      point = middleOfSection(solid, point, result.direction(arc - window, arc + window));
    }
    result = smoothed(solid, Curve(std::move(points)));
  }
  return result;
}

float meanRadius(const Solid& solid, const Curve& curve) {
  float sum = 0;
  for (const Vec3& point : curve.points()) sum += solid.depthAt(point);
  return std::max(0.5f, sum / static_cast<float>(curve.points().size()));
}

}  // namespace marrow
