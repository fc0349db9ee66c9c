#include "skeleton/medial/centre_lines.h"

#include <algorithm>
#include <limits>
#include <numbers>

namespace marrow {
namespace {

constexpr float kLongestHalfChord = 2.2f;  // local radii
constexpr float kKeptDepth = 0.75f;        // centring may not make a point shallower than this share
constexpr float kCornerSlope = 0.4f;       // a ridge that deepens faster than this is only leaving a corner
constexpr float kToeSlope = 0.5f;          // the same on a limb, where a foot is a gentler slope
constexpr float kSidewaysCost = 6;         // a pivot sinks along the body more readily than into its side
constexpr float kRetreat = 0.8f;           // share of the way to the level of the spine that a pivot sinks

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

// A ridge ends in a corner, or at a fork inside the body. Either way the start is replaced by a straight run
// from the last thick point to the surface.
Curve withStraightStart(const Solid& solid, const Curve& curve, float cornerSlope) {
  float cut = 0;
  const float startDepth = solid.depthAt(curve.start());
  for (int step = 1; static_cast<float>(step) < curve.length() / 2; ++step) {
    const auto arc = static_cast<float>(step);
    if (solid.depthAt(curve.at(arc)) - startDepth > cornerSlope * arc) cut = arc;
  }
  const Vec3 from = curve.at(cut);
  const Vec3 outward = curve.direction(cut + 2 + 2 * solid.depthAt(from), cut);
  return curve.part(cut, curve.length()).startingFrom(solid.exitPoint(from, outward));
}

// A body with no branch at all is a lump: its trunk is its longest chord along an axis.
Curve longestChord(const Solid& solid, const Vec3& centre) {
  Curve longest({centre});
  for (const int axis : {1, 2, 0}) {
    if (axis == 0 && solid.mirrored) continue;
    const Curve chord(
        {solid.exitPoint(centre, -Vec3::Unit(axis)), solid.exitPoint(centre, Vec3::Unit(axis))});
    if (chord.length() > 1.1f * longest.length()) longest = chord.part(0, chord.length());
  }
  return longest;
}

}  // namespace

// Chords longer than a few radii run into another limb or along a sheet, and are not counted.
Vec3 middleOfSection(const Solid& solid, const Vec3& point, const Vec3& tangent) {
  constexpr int chords = 8;
  const float radius = solid.depthAt(point);
  if (radius == 0 || tangent.isZero()) return point;
  const float longest = kLongestHalfChord * (radius + 1);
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
  return solid.depthAt(point + shift) >= kKeptDepth * radius ? point + shift : point;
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

Curve snappedToMirror(const Solid& solid, const Curve& curve) {
  if (!solid.mirrored) return curve;
  std::vector<Vec3> points = curve.points();
  for (Vec3& point : points) {
    const Vec3 onPlane(0, point.y(), point.z());
    const float depth = solid.depthAt(onPlane);
    if (depth > 0.7f * solid.depthAt(point) - 0.5f && std::abs(point.x()) < 1.5f * depth + 1) point = onPlane;
  }
  return Curve(std::move(points));
}

Curve shapeLimbEnd(const Solid& solid, const Curve& limb) {
  return withStraightStart(solid, limb.reversed(), kToeSlope).reversed();
}

Curve shapeTrunk(const Solid& solid, const Curve& ridge) {
  Curve trunk = snappedToMirror(solid, centred(solid, snappedToMirror(solid, ridge)));
  if (trunk.length() < 2 + 0.3f * solid.depthAt(trunk.start())) return longestChord(solid, trunk.start());
  for (int end = 0; end < 2; ++end) trunk = withStraightStart(solid, trunk, kCornerSlope).reversed();
  return snappedToMirror(solid, trunk);
}

float distanceOutside(const Solid& solid, const Curve& curve, const Vec3& point) {
  float least = std::numeric_limits<float>::max();
  for (const Vec3& centre : curve.points())
    least = std::min(least, (point - centre).norm() - solid.depthAt(centre));
  return least;
}

Curve fromPivot(const Solid& solid, const Curve& free, const Vec3& fork, const Vec3& sideways) {
  const Vec3& exit = free.start();
  const float radius = solid.depthAt(exit);
  const Vec3 inward = free.direction(std::max(3 * radius, 0.3f * free.length()), 0.5f * radius);
  const auto alongBody = [&](const Vec3& v) -> Vec3 { return v - v.dot(sideways) * sideways; };
  const float across = inward.dot(sideways);
  const float level = alongBody(inward).dot(fork - exit) /
                      (alongBody(inward).squaredNorm() + kSidewaysCost * across * across + 1e-3f);
  float retreat = std::clamp(kRetreat * level, 0.0f, 2.5f * solid.depthAt(fork));
  while (retreat > 0 && solid.depthAt(exit + retreat * inward) < 0.6f * radius) retreat -= 0.5f;
  return retreat > 0 ? free.startingFrom(exit + retreat * inward) : free;
}

}  // namespace marrow
