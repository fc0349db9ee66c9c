#include "volume/solid.h"

#include "geometry/repair.h"
#include "geometry/weld.h"
#include "volume/distance.h"
#include "volume/join_parts.h"
#include "volume/symmetry.h"

namespace marrow {
namespace {

constexpr size_t kProxyVertices = 16000;
constexpr float kCellBudget = 3e6f;
constexpr int kCoarsest = 48;  // voxels along the longest side
constexpr int kFinest = 256;

// With x across the mirror, voxels pair up exactly.
Frame frameOn(const Plane& mirror) {
  Vec3 across = mirror.normal();
  int nearestAxis = 0;
  across.cwiseAbs().maxCoeff(&nearestAxis);
  if (across[nearestAxis] < 0) across = -across;
  const Vec3 third = across.cross(Vec3::Unit((nearestAxis + 1) % 3)).normalized();
  Frame frame{.origin = mirror.projection(Vec3::Zero())};
  frame.axes << across, third.cross(across), third;
  return frame;
}

// The finest grid within budget, so a slim body gets more voxels along it than a stout one.
float chooseResolution(const Mesh& mesh, float budget) {
  const Occupancy coarse = voxelize(Frame{.unit = 1.0f / kCoarsest}.enter(mesh));
  const auto walls = static_cast<float>(std::ranges::count(coarse.cells, Cell::kWall));
  const auto inside = static_cast<float>(std::ranges::count(coarse.cells, Cell::kInside));
  const float box = (coarse.grid.sides().array() - 4).cast<float>().prod();
  int resolution = kFinest;
  for (; resolution > kCoarsest; resolution -= 8) {
    const float scale = static_cast<float>(resolution) / kCoarsest;
    const float voxels = scale * scale * (scale * (inside + walls / 3) + walls / 2);
    if (voxels <= budget && scale * scale * scale * box <= kCellBudget) break;
  }
  return static_cast<float>(resolution);
}

void moveProxy(Proxy& proxy, const Frame& frame) {
  proxy.frame = proxy.frame.then(frame);
  proxy.mesh = frame.enter(std::move(proxy.mesh));
  proxy.cell /= frame.unit;
}

// Each patch of agreeing triangles votes on which of its sides is deeper in the solid.
void faceOutward(Solid& solid) {
  Mesh& mesh = solid.proxy.mesh;
  const Groups patches = unifyWinding(mesh);
  std::vector<float> inward(patches.count);
  for (size_t index = 0; index < mesh.triangles.size(); ++index) {
    const Triangle& triangle = mesh.triangles[index];
    const Vec3 centre =
        (mesh.positions[triangle[0]] + mesh.positions[triangle[1]] + mesh.positions[triangle[2]]) / 3;
    const Vec3 area = areaVector(mesh, triangle);
    const Vec3 step = 1.5f * area.normalized();
    inward[patches.of[index]] += area.norm() * (solid.depthAt(centre + step) - solid.depthAt(centre - step));
  }
  for (size_t index = 0; index < mesh.triangles.size(); ++index) {
    if (inward[patches.of[index]] > 0) std::swap(mesh.triangles[index][1], mesh.triangles[index][2]);
  }
}

}  // namespace

Vec3 Solid::exitPoint(Vec3 from, const Vec3& direction) const {
  const Vec3 step = 0.5f * direction.normalized();
  while (!step.isZero() && voxels.at(from + step) >= 0) from += step;
  return from;
}

Solid buildSolid(const Mesh& mesh, const SolidDetail& detail) {
  Solid solid;
  Proxy& proxy = solid.proxy = buildProxy(mesh, kProxyVertices);
  fillSmallHoles(proxy.mesh);
  dropRepeatedTriangles(proxy.mesh);
  if (const std::optional<Plane> mirror = detail.seeksMirror ? findMirrorPlane(proxy.mesh) : std::nullopt) {
    solid.mirrored = true;
    moveProxy(proxy, frameOn(*mirror));
  }
  solid.size = chooseResolution(proxy.mesh, detail.voxels);
  moveProxy(proxy, {.unit = 1 / solid.size});

  Occupancy occupancy = voxelize(proxy.mesh);
  solid.widestGap = joinParts(occupancy);
  const Voxels& voxels = solid.voxels = Voxels(occupancy);
  solid.depth = distanceFrom(voxels, [&](int voxel) { return voxels.isExposed(voxel); });
  solid.clearance =
      distanceFrom(voxels, [&](int voxel) { return voxels.isWall(voxel) || solid.depth[voxel] == 0; });
  // Both count from a boundary voxel's centre; half a voxel more keeps the thinnest part from being zero.
  for (float& depth : solid.depth) depth += 0.5f;
  for (float& clearance : solid.clearance) clearance += 0.5f;
  faceOutward(solid);
  return solid;
}

}  // namespace marrow
