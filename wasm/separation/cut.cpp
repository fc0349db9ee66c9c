#include "separation/cut.h"

#include <optional>

#include "geometry/measures.h"
#include "geometry/weld.h"
#include "separation/membrane.h"
#include "separation/patch_painter.h"
#include "skin/vertex_weights.h"

namespace marrow {
namespace {

// The two sides lie this many welding cells apart: too near to see, and too far for anything to join them.
constexpr float kGapCells = 10;
// Shares of the body's size.
constexpr float kPaintReach = 0.06f;
constexpr float kFinestPatch = 0.009f;
constexpr float kVerticesAcross = 14;  // at most, on a round patch
constexpr float kBuried = 1.5f;        // voxels of depth

// Gives the part its own copy of each point that the runs free.
void splitPoints(CutMesh& cut, std::span<const BoundaryRun> runs, const std::vector<bool>& isInside) {
  std::map<uint32_t, std::vector<std::pair<uint32_t, size_t>>> cornersAt;
  for (const BoundaryRun& run : runs) {
    for (size_t at = run.isHeld[0] ? 1 : 0; at + (run.isHeld[1] ? 1 : 0) < run.points.size(); ++at)
      cornersAt[run.points[at]];
  }
  std::vector<bool> isSplit(cut.surface.positions.size());
  for (const auto& [point, corners] : cornersAt) isSplit[point] = true;
  for (uint32_t face = 0; face < isInside.size(); ++face) {
    for (size_t corner = 0; corner < 3 && isInside[face]; ++corner) {
      if (const uint32_t point = cut.surface.triangles[face][corner]; isSplit[point])
        cornersAt[point].emplace_back(face, corner);
    }
  }
  const float gap = kGapCells * kWeldShare * std::sqrt(surfaceArea(cut.surface));
  for (const auto& [point, corners] : cornersAt) {
    const Vec3 position = cut.surface.positions[point];
    Vec3 inward = Vec3::Constant(1e-9f);
    for (const auto& [face, corner] : corners)
      inward += (centroidOf(cut.surface, cut.surface.triangles[face]) - position).normalized();
    const uint32_t copy = cut.addPoint(position + gap * inward.normalized(), point);
    for (const auto& [face, corner] : corners) cut.moveCorner(face, corner, copy);
  }
}

// One side's view of a run: a corner of its own faces at each point.
struct Rim {
  std::vector<std::pair<uint32_t, size_t>> corners;
  std::vector<Vec3> slopes;
  int turning = 0;  // above zero where those faces mostly run the way that the run does
};

// Before the points are split.
Rim rimOf(const Mesh& surface, const BoundaryRun& run, bool isInside) {
  Rim rim;
  const size_t count = run.points.size() - (run.points.front() == run.points.back() ? 1 : 0);
  for (size_t at = 0; at < count; ++at) {
    const size_t step = std::min(at, run.steps.size() - 1);
    const HalfEdge& edge = isInside ? run.steps[step].inside : run.steps[step].outside;
    const Triangle& face = surface.triangles[edge.triangle];
    rim.corners.emplace_back(edge.triangle, std::ranges::find(face, run.points[at]) - face.begin());
    const Vec3 along = (surface.positions[edge.high] - surface.positions[edge.low]).normalized();
    const Vec3 outward = surface.positions[edge.low] - centroidOf(surface, face);
    rim.slopes.emplace_back((outward - along * along.dot(outward)).normalized());
    rim.turning += edge.rising == (edge.low == run.points[step]) ? 1 : -1;
  }
  // A rim that follows a mesh's edges zigzags.
  const std::vector<Vec3> rough = rim.slopes;
  for (size_t at = 0; at < count; ++at) {
    for (const size_t near : {count - 2, count - 1, size_t{1}, size_t{2}})
      rim.slopes[at] += rough[(at + near) % count];
    rim.slopes[at].normalize();
  }
  return rim;
}

// The hole that one run leaves, and the membrane that both of its patches start from.
class Hole {
 public:
  // Before the points are split.
  Hole(const Mesh& surface, const BoundaryRun& run, float size)
      : rims_{rimOf(surface, run, false), rimOf(surface, run, true)},
        isHeld_(run.isHeld[0] && run.isHeld[1]) {
    std::vector<Vec3> loop;
    float length = 0;
    Vec3 area = Vec3::Zero();
    for (const uint32_t point : std::span(run.points).first(rims_[0].corners.size())) {
      const Vec3& position = surface.positions[point];
      if (!loop.empty()) length += (position - loop.back()).norm();
      if (!loop.empty()) area += (loop.back() - loop[0]).cross(position - loop[0]) / 2;
      loop.push_back(position);
    }
    const float spacing = std::max({length / static_cast<float>(loop.size()), kFinestPatch * size,
                                    std::sqrt(area.norm()) / kVerticesAcross});
    // An open run is closed by a bridge from its end to its start, as through an armpit.
    endsOnRim_ = !isHeld_ && !run.isLoop();
    if (run.points.front() != run.points.back()) {
      const Vec3 end = loop.back();
      const float steps = std::max(2.0f, std::round((loop[0] - end).norm() / spacing));
      for (int step = 1; step < static_cast<int>(steps); ++step)
        loop.emplace_back(end + (loop[0] - end) * static_cast<float>(step) / steps);
    }
    rimSize_ = loop.size();
    if (rimSize_ >= 3) membrane_ = spanLoop(loop, spacing);
  }

  // A cut across an open sheet leaves no hole.
  [[nodiscard]] bool needsPatches(const Solid& solid) const {
    const auto buried = std::ranges::count_if(
        std::span(membrane_.positions).subspan(std::min(rimSize_, membrane_.positions.size())),
        [&](const Vec3& point) { return solid.depthAt(point) > kBuried; });
    return rimSize_ >= 3 &&
           (!endsOnRim_ || 2 * static_cast<size_t>(buried) > membrane_.positions.size() - rimSize_);
  }

  // `solid` is null for a flat patch.
  void close(CutMesh& cut, bool isInside, const Solid* solid, PatchPainter& painter) {
    const Rim& rim = rims_.at(isInside ? 1 : 0);
    Mesh patch = membrane_;
    std::vector<Vec3> slopes = rim.slopes;
    slopes.resize(rimSize_, Vec3::Zero());
    if (solid != nullptr) bulge(patch, slopes, *solid);
    for (Triangle& triangle : patch.triangles) {
      if (rim.turning > 0) std::swap(triangle[1], triangle[2]);
    }
    const std::vector<Vec3> normals = vertexNormals(patch);
    const auto onSurface = std::span(membrane_.positions).first(rim.corners.size());
    std::vector<PatchPainter::Corner> corners;
    for (size_t vertex = 0; vertex < patch.positions.size(); ++vertex) {
      PatchPainter::Corner& corner = corners.emplace_back();
      corner.normal = normals[vertex].isZero(0) ? Vec3::UnitY() : normals[vertex];
      const std::vector<float> shares = vertex < onSurface.size()
                                            ? std::vector<float>()
                                            : rimShares(onSurface, membrane_.positions[vertex]);
      const size_t nearest = shares.empty() ? vertex : std::ranges::max_element(shares) - shares.begin();
      corner.rimVertex = cut.corners[rim.corners[nearest].first][rim.corners[nearest].second];
      corner.slope = rim.slopes[nearest];
      corner.point = cut.pointOf(corner.rimVertex);
      if (shares.empty()) continue;
      const bool isOnBridge = vertex < rimSize_ && isHeld_;
      if (isOnBridge && vertex - onSurface.size() < bridge_.size()) {
        corner.point = bridge_[vertex - onSurface.size()];
        continue;
      }
      corner.point =
          cut.addPoint(patch.positions[vertex] + nudge(cut, corners[nearest].point, nearest), corner.point);
      if (isOnBridge) bridge_.push_back(corner.point);
      InfluenceMean mean;
      for (size_t other = 0; other < shares.size(); ++other) {
        if (shares[other] > 1e-3f * shares[nearest])
          mean.add(influencesOf(cut.weights, corners[other].point), shares[other]);
      }
      setInfluences(cut.weights, corner.point, mean.take());
    }
    painter.addPatch(corners, patch.triangles);
  }

 private:
  // The part's patch keeps the gap that its rim has, even where it is flat.
  [[nodiscard]] Vec3 nudge(const CutMesh& cut, uint32_t point, size_t onRim) const {
    return cut.surface.positions[point] - membrane_.positions[onRim];
  }

  std::array<Rim, 2> rims_;  // outside and inside
  bool isHeld_;              // at both ends, so that the patches meet along the bridge
  bool endsOnRim_ = false;
  size_t rimSize_ = 0;  // with the bridge
  Mesh membrane_;
  std::vector<uint32_t> bridge_;
};

// Those of one side near the runs. Earlier patches count only where there is nothing else.
std::vector<uint32_t> facesNear(const CutMesh& cut, std::span<const float> distances,
                                const std::vector<bool>& isInside, bool side) {
  std::vector<uint32_t> faces;
  for (uint32_t face = 0; face < isInside.size(); ++face) {
    const auto isNear = [&](uint32_t point) { return std::isfinite(distances[point]); };
    const bool isSpare = cut.isPatch(face) && !faces.empty() && !cut.isPatch(faces[0]);
    if (isInside[face] == side && !isSpare && std::ranges::any_of(cut.surface.triangles[face], isNear))
      faces.push_back(face);
  }
  return faces;
}

}  // namespace

void cutAlong(CutMesh& cut, std::span<const BoundaryRun> runs, const Solid& solid,
              const Appearance& appearance, bool isRounded, std::vector<bool>& isInside) {
  std::vector<uint32_t> points;
  std::vector<Hole> holes;
  for (const BoundaryRun& run : runs) {
    points.insert(points.end(), run.points.begin(), run.points.end());
    holes.emplace_back(cut.surface, run, solid.size);
  }
  const std::vector<float> distances = cut.distancesFrom(points, kPaintReach * solid.size);
  std::array painters{PatchPainter(cut, appearance, facesNear(cut, distances, isInside, false), solid.size),
                      PatchPainter(cut, appearance, facesNear(cut, distances, isInside, true), solid.size)};
  splitPoints(cut, runs, isInside);
  for (Hole& hole : holes) {
    if (!hole.needsPatches(solid)) continue;
    for (const bool side : {false, true}) {
      hole.close(cut, side, isRounded ? &solid : nullptr, painters.at(side ? 1 : 0));
      isInside.resize(cut.corners.size(), side);
    }
  }
  cut.updateEdges();
}

}  // namespace marrow
