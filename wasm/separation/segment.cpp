#include "separation/segment.h"

#include <ranges>

#include "separation/islands.h"
#include "separation/min_cut.h"
#include "separation/sides.h"

namespace marrow {
namespace {

// Shares of the body's size.
constexpr float kBand = 0.045f;    // how far the boundary may move from where the evidence changes
constexpr float kRegret = 0.035f;  // moving it that far against log-odds of one costs as much as a flat cut

constexpr float kLeastIsland = 0.03f;  // of the largest piece outside the part
constexpr int kUnpinchings = 4;
constexpr uint32_t kFixed = UINT32_MAX;

float meanOver(const Triangle& points, std::span<const float> values) {
  return (values[points[0]] + values[points[1]] + values[points[2]]) / 3;
}

// Returns the points of the faces that it may have changed, in order. No boundary is anywhere else.
std::vector<uint32_t> refineBoundary(const CutMesh& cut, const Creases& creases,
                                     std::span<const float> evidence, float size,
                                     std::vector<bool>& isInside) {
  const Mesh& surface = cut.surface;
  const std::vector<float> distances =
      cut.distancesFrom(pointsOnBothSides(sidesOf(surface, isInside)), kBand * size);
  std::vector<uint32_t> itemOf(surface.triangles.size(), kFixed);
  std::vector<uint32_t> faces;
  std::vector<uint8_t> isInBand(distances.size());
  std::vector<float> preferences;
  for (uint32_t face = 0; face < itemOf.size(); ++face) {
    const Triangle& points = surface.triangles[face];
    if (std::isinf(std::min({distances[points[0]], distances[points[1]], distances[points[2]]}))) continue;
    itemOf[face] = static_cast<uint32_t>(faces.size());
    faces.push_back(face);
    preferences.push_back(meanOver(points, evidence) * areaVector(surface, points).norm() / (kRegret * size));
    for (const uint32_t point : points) isInBand[point] = 1;
  }
  std::vector<uint32_t> band;
  for (uint32_t point = 0; point < isInBand.size(); ++point) {
    if (isInBand[point] != 0) band.push_back(point);
  }
  std::vector<CutLink> links;
  cut.forEachEdgeFrom(band, [&](EdgeSides sides) {
    for (size_t next = 1; next < sides.size(); ++next) {
      auto [one, other] = std::pair(sides[next - 1], sides[next]);
      if (itemOf[one.triangle] == kFixed) std::swap(one, other);
      if (itemOf[one.triangle] == kFixed) continue;
      const float cost =
          creases.cost(one, other) * (surface.positions[one.low] - surface.positions[one.high]).norm();
      if (itemOf[other.triangle] == kFixed) {
        preferences[itemOf[one.triangle]] += isInside[other.triangle] ? cost : -cost;
      } else {
        links.push_back({itemOf[one.triangle], itemOf[other.triangle], cost});
      }
    }
  });
  const std::vector<bool> labels = minimumCut(preferences, links);
  for (size_t item = 0; item < faces.size(); ++item) isInside[faces[item]] = labels[item];
  return band;
}

// Where the boundary touches itself it has no two sides. Returns whether it did anywhere. `band` has at least
// the boundary's points, in order, before and after.
bool unpinch(const CutMesh& cut, std::vector<uint32_t>& band, std::vector<bool>& isInside) {
  std::map<uint32_t, int> degrees;
  cut.forEachEdgeFrom(band, [&](EdgeSides sides) {
    const auto differs = [&](const HalfEdge& side) {
      return isInside[side.triangle] != isInside[sides[0].triangle];
    };
    if (std::ranges::none_of(sides, differs)) return;
    ++degrees[sides[0].low];
    ++degrees[sides[0].high];
  });
  std::erase_if(degrees, [](const auto& entry) { return entry.second <= 2; });
  for (const uint32_t pinch : std::views::keys(degrees)) {
    std::vector<uint32_t> around{pinch};
    std::ranges::copy(cut.neighboursOf(pinch), std::back_inserter(around));
    cut.forEachEdgeFrom(around, [&](EdgeSides sides) {
      for (const HalfEdge& side : sides) {
        if (side.low == pinch || side.high == pinch) isInside[side.triangle] = true;
      }
    });
    for (const uint32_t point : around) {
      if (const auto at = std::ranges::lower_bound(band, point); at == band.end() || *at != point)
        band.insert(at, point);
    }
  }
  return !degrees.empty();
}

}  // namespace

std::vector<bool> segment(const CutMesh& cut, const Creases& creases, std::span<const float> evidence,
                          float size, float leastPiece) {
  std::vector<bool> isInside(cut.surface.triangles.size());
  for (size_t face = 0; face < isInside.size(); ++face) {
    if (meanOver(cut.surface.triangles[face], evidence) > 0) isInside[face] = true;
  }
  std::vector<uint32_t> band = refineBoundary(cut, creases, evidence, size, isInside);
  for (const uint32_t face : findIslands(cut, isInside, band, true, leastPiece)) isInside[face] = false;
  int passes = 0;
  while (passes < kUnpinchings && unpinch(cut, band, isInside)) ++passes;
  for (const uint32_t face : findIslands(cut, isInside, band, false, kLeastIsland)) isInside[face] = true;
  return isInside;
}

}  // namespace marrow
