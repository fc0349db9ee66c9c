#include "recognition/selection.h"

#include <numeric>
#include <queue>

#include "geometry/edges.h"
#include "geometry/measures.h"
#include "geometry/nearest.h"

// The surface is flooded from the point, with creases as dams. Each stage of the flood is judged by the
// length of its shore over the root of its area, as in a sweep cut (Spielman and Teng 2013).
namespace marrow {
namespace {

// Radii of concave curvature, as shares of the body's size.
constexpr float kDam = 0.15f;     // that doubles the cost of crossing
constexpr float kCrease = 0.06f;  // along which a shore counts for about half

constexpr float kLeastShore = 0.1f;  // of its length, that a shore counts for in the sharpest crease
constexpr float kClosedOff = 1.3f;   // a score. A flat disc's is 3.5
constexpr float kLookAhead = 1.5f;   // in area, like the next
constexpr float kLongestStep = 5;
constexpr float kLeastArea = 0.002f;  // of the surface, like the next
constexpr float kMostArea = 0.93f;

struct Link {
  uint32_t to;
  float cost;   // of crossing it
  float shore;  // if the flood ends on it
};

std::vector<std::vector<Link>> linksOf(const Solid& solid) {
  const Mesh& mesh = solid.proxy.mesh;
  const std::vector<Vec3> normals = vertexNormals(mesh);
  std::vector<std::vector<Link>> links(mesh.positions.size());
  forEachEdge(sortedHalfEdges(mesh), [&](EdgeSides sides) {
    const auto [low, high] = std::pair(sides[0].low, sides[0].high);
    const Vec3 along = mesh.positions[high] - mesh.positions[low];
    const float length = std::max(along.norm(), 1e-6f);
    // A long edge of a coarse mesh takes its whole fold at one end.
    const float curvature =
        concavityAlong(along, normals[low], normals[high]) / std::min(length / solid.size, kCrease / 3);
    float width = 0;
    for (const HalfEdge& side : sides)
      width += areaVector(mesh, mesh.triangles[side.triangle]).norm() / length / 2;
    const float cost = length * (1 + kDam * kDam * curvature * curvature);
    const float shore = width * std::lerp(kLeastShore, 1.0f, std::exp(-kCrease * curvature));
    links[low].push_back({high, cost, shore});
    links[high].push_back({low, cost, shore});
  });
  return links;
}

struct Stage {
  uint32_t vertex;  // the last to be flooded
  float area;
  float shore;
};

std::vector<Stage> flood(const Solid& solid, std::span<const float> areas, uint32_t seed) {
  const std::vector<std::vector<Link>> links = linksOf(solid);
  std::vector<bool> isFlooded(links.size());
  using Entry = std::pair<float, uint32_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> cheapestFirst;
  cheapestFirst.emplace(0, seed);
  std::vector<Stage> stages;
  for (Stage stage{}; !cheapestFirst.empty();) {
    const auto [cost, vertex] = cheapestFirst.top();
    cheapestFirst.pop();
    if (isFlooded[vertex]) continue;
    isFlooded[vertex] = true;
    stage = {vertex, stage.area + areas[vertex], stage.shore};
    for (const Link& link : links[vertex]) {
      stage.shore += isFlooded[link.to] ? -link.shore : link.shore;
      if (!isFlooded[link.to]) cheapestFirst.emplace(cost + link.cost, link.to);
    }
    stages.push_back(stage);
  }
  return stages;
}

}  // namespace

std::vector<bool> growToCreases(const Solid& solid, const Vec3& point, const std::vector<bool>& isSelected,
                                bool shrinks) {
  const Mesh& mesh = solid.proxy.mesh;
  const std::vector<float> areas = vertexAreas(mesh);
  const float total = std::accumulate(areas.begin(), areas.end(), 0.0f);
  const std::vector<Stage> stages =
      flood(solid, areas, NearestPoints(mesh.positions).nearest(solid.proxy.frame.enter(point)));
  const auto fresh =
      std::ranges::find_if(stages, [&](const Stage& stage) { return !isSelected[stage.vertex]; });
  const float known = fresh == stages.begin() ? 0 : std::prev(fresh)->area;
  // A smaller part need not be closed off, so it is the best within a step of the known one.
  const bool isStepDown = shrinks && known > 0;
  const float least = isStepDown ? known / kLongestStep : std::max(kLeastArea * total, kLookAhead * known);
  const float most = isStepDown ? known / kLookAhead : kMostArea * total;

  size_t best = isStepDown ? 0 : stages.size() - 1;
  float lowest = std::numeric_limits<float>::infinity();
  for (size_t index = 0; index < stages.size() && stages[index].area < most; ++index) {
    const auto [vertex, area, shore] = stages[index];
    if (lowest < kClosedOff && area > kLookAhead * stages[best].area) break;
    const float score = shore / std::sqrt(std::min(area, total - area));
    if (area >= least && score < lowest) std::tie(lowest, best) = std::pair(score, index);
  }
  std::vector<bool> isPart(areas.size());
  for (const Stage& stage : std::span(stages).first(best + 1)) isPart[stage.vertex] = true;
  return isPart;
}

}  // namespace marrow
