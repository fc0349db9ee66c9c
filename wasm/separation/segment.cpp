#include "separation/segment.h"

#include "geometry/disjoint_sets.h"
#include "separation/min_cut.h"

namespace marrow {
namespace {

// Shares of the body's size.
constexpr float kBand = 0.045f;    // how far the boundary may move from where the evidence changes
constexpr float kRegret = 0.035f;  // moving it that far against log-odds of one costs as much as a flat cut

constexpr float kLeastIsland = 0.03f;  // of the largest piece outside the part
constexpr int kUnpinchings = 4;
constexpr uint32_t kFixed = UINT32_MAX;

void refineBoundary(const CutMesh& cut, const Creases& creases, std::span<const float> faceEvidence,
                    float size, std::vector<bool>& isInside) {
  const Mesh& surface = cut.surface;
  const std::vector<float> distances =
      cut.distancesFrom(pointsOnBothSides(sidesOf(surface, isInside)), kBand * size);
  std::vector<uint32_t> itemOf(surface.triangles.size(), kFixed);
  std::vector<float> preferences;
  for (size_t face = 0; face < itemOf.size(); ++face) {
    const Triangle& points = surface.triangles[face];
    if (std::ranges::all_of(points, [&](uint32_t point) { return std::isinf(distances[point]); })) continue;
    itemOf[face] = static_cast<uint32_t>(preferences.size());
    preferences.push_back(faceEvidence[face] * areaVector(surface, points).norm() / (kRegret * size));
  }
  std::vector<CutLink> links;
  forEachEdge(cut.halfEdges(), [&](EdgeSides sides) {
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
  for (size_t face = 0; face < itemOf.size(); ++face) {
    if (itemOf[face] != kFixed) isInside[face] = labels[itemOf[face]];
  }
}

// Gives the other label to the small pieces that have the label `side`, and touch the other.
void absorbIslands(const CutMesh& cut, bool side, float least, std::vector<bool>& isInside) {
  DisjointSets sets(isInside.size());
  std::vector<uint32_t> touching;
  forEachEdge(cut.halfEdges(), [&](EdgeSides sides) {
    for (size_t next = 1; next < sides.size(); ++next) {
      const uint32_t one = sides[next - 1].triangle;
      const uint32_t other = sides[next].triangle;
      if (isInside[one] == isInside[other]) {
        sets.join(one, other);
      } else {
        touching.push_back(isInside[one] == side ? one : other);
      }
    }
  });
  const Groups pieces = sets.groups();
  std::vector<float> areas(pieces.count);
  for (size_t face = 0; face < isInside.size(); ++face) {
    if (isInside[face] == side)
      areas[pieces.of[face]] += areaVector(cut.surface, cut.surface.triangles[face]).norm();
  }
  // A whole shell, such as a shield that has been cut free, is no measure of the arm that holds it.
  float smallest = 0;
  for (const uint32_t face : touching) smallest = std::max(smallest, least * areas[pieces.of[face]]);
  std::vector<bool> isIsland(pieces.count);
  for (const uint32_t face : touching) isIsland[pieces.of[face]] = areas[pieces.of[face]] < smallest;
  for (size_t face = 0; face < isInside.size(); ++face) {
    if (isIsland[pieces.of[face]]) isInside[face] = !side;
  }
}

// Where the boundary touches itself it has no two sides. Returns whether it did anywhere.
bool unpinch(const CutMesh& cut, std::vector<bool>& isInside) {
  std::vector<int> degrees(cut.surface.positions.size());
  forEachEdge(cut.halfEdges(), [&](EdgeSides sides) {
    const auto differs = [&](const HalfEdge& side) {
      return isInside[side.triangle] != isInside[sides[0].triangle];
    };
    if (std::ranges::none_of(sides, differs)) return;
    ++degrees[sides[0].low];
    ++degrees[sides[0].high];
  });
  const auto isPinched = [&](uint32_t point) { return degrees[point] > 2; };
  for (size_t face = 0; face < isInside.size(); ++face) {
    if (std::ranges::any_of(cut.surface.triangles[face], isPinched)) isInside[face] = true;
  }
  return std::ranges::max(degrees) > 2;
}

}  // namespace

std::vector<uint8_t> sidesOf(const Mesh& surface, const std::vector<bool>& isInside) {
  std::vector<uint8_t> sides(surface.positions.size());
  for (size_t face = 0; face < isInside.size(); ++face) {
    for (const uint32_t point : surface.triangles[face]) sides[point] |= isInside[face] ? kInside : kOutside;
  }
  return sides;
}

std::vector<uint32_t> pointsOnBothSides(std::span<const uint8_t> sides) {
  std::vector<uint32_t> points;
  for (uint32_t point = 0; point < sides.size(); ++point) {
    if (sides[point] == kBothSides) points.push_back(point);
  }
  return points;
}

std::vector<bool> segment(const CutMesh& cut, const Creases& creases, std::span<const float> evidence,
                          float size, float leastPiece) {
  std::vector<float> faceEvidence;
  std::vector<bool> isInside;
  faceEvidence.reserve(cut.surface.triangles.size());
  isInside.reserve(cut.surface.triangles.size());
  for (const auto& [a, b, c] : cut.surface.triangles)
    isInside.push_back(faceEvidence.emplace_back((evidence[a] + evidence[b] + evidence[c]) / 3) > 0);
  refineBoundary(cut, creases, faceEvidence, size, isInside);
  absorbIslands(cut, true, leastPiece, isInside);
  int passes = 0;
  while (passes < kUnpinchings && unpinch(cut, isInside)) ++passes;
  absorbIslands(cut, false, kLeastIsland, isInside);
  return isInside;
}

}  // namespace marrow
