#include "splats/scan.h"

#include <algorithm>
#include <cmath>

#include "geometry/error.h"
#include "geometry/nearest.h"
#include "skin/vertex_weights.h"
#include "splats/density.h"

namespace marrow {
namespace {

constexpr size_t kSampled = 20'000;  // enough to find the figure and its floor
constexpr size_t kMaxAnchors = 150'000;
constexpr size_t kFewest = 50;
constexpr float kReach = 0.05f;        // of the figure's size: wisps within it go with the figure
constexpr float kAnkleDeep = 0.04f;    // likewise: below it, a wisp is more likely the floor's
constexpr float kReachOnFloor = 1.5f;  // in cells
constexpr int kSmoothings = 3;

[[noreturn]] void refuseShapeless() {
  throw Error(
      "NO_SURFACE",
      "Its splats are too few, too faint or too scattered to show a shape. Check it in a splat viewer, "
      "and crop it to the character.");
}

// At most about `most` of the eligible splats, each as likely as it is opaque.
template <class IsEligible>
std::vector<uint32_t> sampleSplats(const Splats& splats, size_t most, IsEligible isEligible) {
  std::vector<uint32_t> eligible;
  double total = 0;
  for (uint32_t splat = 0; splat < splats.size(); ++splat) {
    if (splats.opacities[splat] <= 0 || !isEligible(splats.centres[splat])) continue;
    eligible.push_back(splat);
    total += splats.opacities[splat];
  }
  const double step = total / static_cast<double>(std::min(most, eligible.size()));
  double owed = step / 2;
  std::erase_if(eligible, [&](uint32_t splat) {
    owed += splats.opacities[splat];
    if (owed < step) return true;
    owed = std::min(owed - step, step);
    return false;
  });
  if (eligible.size() < kFewest) refuseShapeless();
  return eligible;
}

std::vector<Vec3> centresOf(const Splats& splats, std::span<const uint32_t> chosen) {
  std::vector<Vec3> centres;
  for (const uint32_t splat : chosen) centres.push_back(splats.centres[splat]);
  return centres;
}

// Moves each vertex by a share of the way to the mean of its neighbours.
void relax(Mesh& mesh, float share) {
  std::vector<Eigen::Vector4f> pulls(mesh.positions.size(), Eigen::Vector4f::Zero());
  for (const Triangle& triangle : mesh.triangles) {
    for (size_t corner = 0; corner < 3; ++corner) {
      const Vec3 edge = mesh.positions[triangle[(corner + 1) % 3]] - mesh.positions[triangle[corner]];
      pulls[triangle[corner]] += edge.homogeneous();
    }
  }
  for (size_t vertex = 0; vertex < pulls.size(); ++vertex)
    mesh.positions[vertex] += share * pulls[vertex].hnormalized();
}

// Finds a point's vertex among the few that are nearest to its cell, since many splats share a cell.
class VertexFinder {
 public:
  VertexFinder(const std::vector<Vec3>& vertices, const SplatVolume& volume)
      : vertices_(vertices), tree_(vertices), volume_(volume), listOf_(volume.occupancy.cells.size(), -1) {}

  uint32_t nearest(const Vec3& point) {
    const Grid& grid = volume_.occupancy.grid;
    const int cell = grid.cellAt(volume_.frame.enter(point));
    if (cell < 0) return tree_.nearest(point);
    if (listOf_[cell] < 0) {
      listOf_[cell] = static_cast<int>(lists_.size());
      // A surface has at least the eight corners of a cell.
      std::ranges::copy(tree_.nearest(volume_.frame.leave(grid.centre(cell)), kListed),
                        lists_.emplace_back().begin());
    }
    return std::ranges::min(lists_[listOf_[cell]], {},
                            [&](uint32_t vertex) { return (vertices_[vertex] - point).squaredNorm(); });
  }

 private:
  static constexpr size_t kListed = 6;

  const std::vector<Vec3>& vertices_;
  NearestPoints tree_;
  const SplatVolume& volume_;
  std::vector<int> listOf_;  // by cell
  std::vector<std::array<uint32_t, kListed>> lists_;
};

void copyRow(const Weights& from, size_t source, Weights& to) {
  const auto first = static_cast<ptrdiff_t>(source * from.influences);
  to.joints.insert(to.joints.end(), from.joints.begin() + first,
                   from.joints.begin() + first + from.influences);
  to.amounts.insert(to.amounts.end(), from.amounts.begin() + first,
                    from.amounts.begin() + first + from.influences);
}

// A source past the end takes the last row.
Weights pickRows(const Weights& weights, std::span<const uint32_t> sources) {
  const size_t last = weights.amounts.size() / weights.influences - 1;
  Weights picked{weights.influences, {}, {}};
  picked.joints.reserve(sources.size() * weights.influences);
  picked.amounts.reserve(sources.size() * weights.influences);
  for (const uint32_t source : sources) copyRow(weights, std::min<size_t>(source, last), picked);
  return picked;
}

}  // namespace

Scan::Scan(const Splats& splats) : vertexOf_(splats.size(), kScenery) {
  const FigureAndFloor scene = findFigureAndFloor(
      centresOf(splats, sampleSplats(splats, kSampled, [](const Vec3& /*centre*/) { return true; })));
  const float size = scene.figure.size();
  if (!std::isnormal(size * size) || scene.figure.points.size() < kFewest) refuseShapeless();
  if (scene.floor) up_ = scene.floor->up;
  const auto heightOf = [&](const Vec3& point) { return scene.floor ? scene.floor->heightOf(point) : size; };

  // The cells' faces stand off from the splats, so each vertex is drawn in to the nearest few.
  const SplatVolume volume = voxelizeSplats(splats, scene);
  const std::vector<uint32_t> firm = sampleSplats(
      splats, kMaxAnchors, [&](const Vec3& centre) { return heightOf(centre) > 0 && volume.holds(centre); });
  const NearestPoints nearestFirm(centresOf(splats, firm));
  Mesh wrap = extractSurface(volume);
  triangles_ = std::move(wrap.triangles);
  for (const Vec3& corner : wrap.positions) {
    std::ranges::transform(nearestFirm.nearest(corner, kAnchors), anchors_.emplace_back().begin(),
                           [&](uint32_t found) { return firm[found]; });
    splatOf_.push_back(anchors_.back()[0]);
  }

  const std::vector<Vec3> vertices = surfaceOver(splats.centres).positions;
  VertexFinder nearestVertex(vertices, volume);
  for (uint32_t splat = 0; splat < splats.size(); ++splat) {
    const Vec3& centre = splats.centres[splat];
    const float height = heightOf(centre);
    if (height <= 0 || scene.figure.bounds.exteriorDistance(centre) > 2 * kReach * size + scene.figure.gap)
      continue;
    const uint32_t vertex = nearestVertex.nearest(centre);
    const float reach = height < kAnkleDeep * size ? kReachOnFloor * volume.frame.unit : kReach * size;
    if ((vertices[vertex] - centre).norm() > reach && !volume.holds(centre)) continue;
    vertexOf_[splat] = vertex;
    splatOf_[vertex] = splat;
  }
}

size_t Scan::sceneryCount() const {
  return std::ranges::count(vertexOf_, kScenery);
}

Mesh Scan::surfaceOver(std::span<const Vec3> centres) const {
  Mesh mesh{{}, triangles_};
  for (const auto& anchors : anchors_) {
    Vec3& position = mesh.positions.emplace_back(Vec3::Zero());
    for (const uint32_t splat : anchors) position += centres[splat] / kAnchors;
  }
  // A step back after each step forward keeps a limb from thinning (Taubin 1995).
  for (int pass = 0; pass < kSmoothings; ++pass) {
    relax(mesh, 0.6f);
    relax(mesh, -0.5f);
  }
  return mesh;
}

Mesh Scan::webOver(std::vector<Vec3> centres) const {
  Mesh web{std::move(centres), triangles_};
  for (Triangle& triangle : web.triangles) {
    for (uint32_t& corner : triangle) corner = splatOf_[corner];
  }
  for (uint32_t splat = 0; splat < vertexOf_.size(); ++splat) {
    if (vertexOf_[splat] != kScenery) web.triangles.push_back({splatOf_[vertexOf_[splat]], splat, splat});
  }
  return web;
}

Weights Scan::spread(const Weights& onSurface, int sceneryJoint) const {
  Weights weights = pickRows(onSurface, vertexOf_);
  pinScenery(weights, sceneryJoint);
  return weights;
}

Weights Scan::gather(const Weights& onSplats) const {
  return pickRows(onSplats, splatOf_);
}

void Scan::pinScenery(Weights& onSplats, int joint) const {
  for (size_t splat = 0; splat < vertexOf_.size(); ++splat) {
    if (vertexOf_[splat] == kScenery) pin(onSplats, splat, joint);
  }
}

}  // namespace marrow
