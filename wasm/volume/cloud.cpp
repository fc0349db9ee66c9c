#include "volume/cloud.h"

#include <Eigen/Eigenvalues>
#include <bit>
#include <utility>

#include "geometry/sampling.h"
#include "volume/distance.h"
#include "volume/paths.h"

namespace marrow {
namespace {

constexpr size_t kBodySamples = 12000;
constexpr float kHandSamples = 1500;  // for each square of the hand's length
constexpr float kMaxHandSamples = 40000;
constexpr float kHandReach = 0.8f;  // of its length, from its middle
constexpr float kOuterDepth = 1.6f;

// Farthest-point sampling. `owners` gets the nearest chosen point of each, as an index among the chosen.
std::vector<int> spreadOut(const Eigen::ArrayX3f& points, int count, int first, std::vector<int>& owners) {
  std::vector<int> chosen;
  // Positive floats are ordered as their bits are, and a compiler vectorises a maximum only of integers.
  std::vector<int> gaps(points.rows(), std::bit_cast<int>(kFar));
  owners.assign(points.rows(), 0);
  const size_t size = gaps.size();
  const float* const x = points.data();
  const float* const y = x + size;
  const float* const z = y + size;
  int* const gap = gaps.data();
  int* const owner = owners.data();
  for (int next = first, slot = 0; slot < count; ++slot) {
    chosen.push_back(next);
    const Vec3 centre = points.row(next);
    int widest = 0;
    for (size_t point = 0; point < size; ++point) {
      const float dx = x[point] - centre.x();
      const float dy = y[point] - centre.y();
      const float dz = z[point] - centre.z();
      const int squared = std::bit_cast<int>(dx * dx + dy * dy + dz * dz);
      const int isNearer = -static_cast<int>(squared < gap[point]);  // a mask
      owner[point] = (slot & isNearer) | (owner[point] & ~isNearer);
      gap[point] = std::min(+gap[point], squared);
      widest = std::max(widest, +gap[point]);
    }
    next = static_cast<int>(std::ranges::find(gaps, widest) - gaps.begin());
  }
  return chosen;
}

void measureGirth(const Solid& solid, Patch& patch) {
  const Segment through{patch.points[0], solid.exitPoint(patch.points[0], -patch.normals[0])};
  patch.chord = through.length() + 0.5f;
  patch.radius = 0.5f;
  for (int step = 0; static_cast<float>(step) <= through.length(); ++step) {
    const float depth = solid.depthAt(through.from - static_cast<float>(step) * patch.normals[0]);
    if (depth < patch.radius - 0.5f) break;
    patch.radius = std::max(patch.radius, depth);
  }
}

// Of the samples that pass `keep`, or of them all if none does.
template <class Keep>
std::vector<Patch> gatherPatches(const Solid& solid, const SurfaceSamples& samples, int count, Keep keep) {
  std::vector<int> kept;
  for (const bool strictly : {true, false}) {
    for (int sample = 0; std::cmp_less(sample, samples.points.size()); ++sample) {
      const Vec3& point = samples.points[sample];
      if (!strictly || (solid.depthAt(point + samples.normals[sample]) < kOuterDepth && keep(point)))
        kept.push_back(sample);
    }
    if (!kept.empty()) break;
  }
  Eigen::ArrayX3f points(kept.size(), 3);
  for (Eigen::Index row = 0; row < points.rows(); ++row) points.row(row) = samples.points[kept[row]];

  int farthest = 0;
  const Eigen::Array<float, 1, 3> middle = points.colwise().mean();
  (points.rowwise() - middle).matrix().rowwise().squaredNorm().maxCoeff(&farthest);
  std::vector<int> owners;
  std::vector<std::vector<int>> members;
  for (const int centre : spreadOut(points, count, farthest, owners)) members.push_back({centre});
  for (int point = 0; point < points.rows(); ++point) members[owners[point]].push_back(point);

  std::vector<Patch> patches;
  for (const std::vector<int>& own : members) {
    Patch& patch = patches.emplace_back();
    const std::vector<int> chosen = spreadOut(points(own, Eigen::placeholders::all), kPatchPoints, 0, owners);
    for (int slot = 0; slot < kPatchPoints; ++slot) {
      patch.points[slot] = samples.points[kept[own[chosen[slot]]]];
      patch.normals[slot] = samples.normals[kept[own[chosen[slot]]]];
    }
    measureGirth(solid, patch);
  }
  return patches;
}

std::vector<Vec3> centresOf(const std::vector<Patch>& patches) {
  std::vector<Vec3> centres;
  centres.reserve(patches.size());
  for (const Patch& patch : patches) centres.push_back(patch.points[0]);
  return centres;
}

// With `along` given, that is +Y and only the spread across it counts. Otherwise +Y is the widest axis.
Frame principalFrame(const std::vector<Patch>& patches, const Vec3& along) {
  Eigen::Matrix3Xf centres(3, patches.size());
  for (Eigen::Index patch = 0; patch < centres.cols(); ++patch) centres.col(patch) = patches[patch].points[0];
  Frame frame{.origin = centres.rowwise().mean()};
  centres.colwise() -= frame.origin;
  const Eigen::Matrix3f spread =
      centres.lazyProduct(centres.transpose()) / static_cast<float>(centres.cols());
  frame.unit = std::max(std::sqrt(spread.trace()), 1e-3f);
  const Eigen::Matrix3f across = Eigen::Matrix3f::Identity() - along * along.transpose();
  const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3f> solver(
      across * spread * across + 2 * frame.unit * frame.unit * along * along.transpose());
  const Vec3 y = along.isZero() ? Vec3(solver.eigenvectors().col(2)) : along;
  const Vec3 x = solver.eigenvectors().col(1);
  frame.axes << x, y, x.cross(y);
  return frame;
}

}  // namespace

Cloud sampleBody(const Solid& solid) {
  Cloud cloud;
  cloud.patches = gatherPatches(solid, sampleSurface(solid.proxy.mesh, kBodySamples), kBodyPatches,
                                [&](const Vec3& point) { return solid.voxels.at(point) >= 0; });
  cloud.paths = pathsThrough(solid, centresOf(cloud.patches));
  cloud.frame = principalFrame(cloud.patches, Vec3::Zero());
  return cloud;
}

Cloud sampleHand(const Solid& solid, const Segment& hand) {
  const Vec3 middle = hand.at(0.5f);
  const float length = std::max(hand.length(), 1.0f);
  const float reach = kHandReach * length;
  const Mesh& whole = solid.proxy.mesh;
  // By vertex, a bit for each face of a cube around the hand that it is beyond. It rules most triangles out.
  std::vector<uint8_t> beyond(whole.positions.size());
  for (size_t vertex = 0; vertex < beyond.size(); ++vertex) {
    for (int axis = 0; axis < 3; ++axis) {
      const float offset = whole.positions[vertex][axis] - middle[axis];
      beyond[vertex] = 4 * beyond[vertex] + (offset > reach ? 2 : 0) + (offset < -reach ? 1 : 0);
    }
  }
  Mesh near{whole.positions, {}};
  std::ranges::copy_if(whole.triangles, std::back_inserter(near.triangles), [&](const Triangle& triangle) {
    if ((beyond[triangle[0]] & beyond[triangle[1]] & beyond[triangle[2]]) != 0) return false;
    Box box;
    for (const uint32_t corner : triangle) box.extend(whole.positions[corner]);
    return box.exteriorDistance(middle) < reach;
  });
  if (surfaceArea(near) < 1e-3f) near.triangles = whole.triangles;
  const float count =
      std::clamp(kHandSamples * surfaceArea(near) / (length * length), kHandSamples, kMaxHandSamples);

  // A thigh beside the hand is near in a straight line, but not through the solid.
  Geodesics joined(solid.voxels);
  const Segment palm{hand.at(-0.1f), hand.at(0.7f)};
  for (int voxel = 0; voxel < solid.voxels.count(); ++voxel) {
    const Vec3& centre = solid.voxels.centre(voxel);
    if ((centre - middle).squaredNorm() > (reach + 2) * (reach + 2)) continue;
    if ((centre - palm.nearest(centre)).norm() < 1 + 0.1f * length) joined.addSource(voxel, 0, 0);
  }
  joined.spread([&](int /*voxel*/, float distance) { return distance < reach; });

  Cloud cloud;
  cloud.patches = gatherPatches(
      solid, sampleSurface(near, static_cast<size_t>(count)), kHandPatches, [&](const Vec3& point) {
        const int voxel = solid.voxels.at(point);
        return (point - middle).norm() < reach && voxel >= 0 && joined.distance(voxel) < kFar;
      });
  cloud.paths = straightPaths(centresOf(cloud.patches));
  cloud.frame = principalFrame(cloud.patches, (hand.to - hand.from).normalized());
  return cloud;
}

Tensors describeClouds(std::span<const CloudView> views, int count) {
  const auto batch = static_cast<int>(views.size());
  Tensor patches{{batch, count, kPatchPoints, 6}, {}};
  Tensor girths{{batch, count, 2}, {}};
  Tensor paths{{batch, count, count}, {}};
  for (const auto& [cloud, frame] : views) {
    for (int index = 0; index < count; ++index) {
      const Patch& patch = cloud->patches[index];
      for (int slot = 0; slot < kPatchPoints; ++slot) {
        for (const Vec3& vector :
             {frame.enter(patch.points[slot]), Vec3(frame.axes.transpose() * patch.normals[slot])})
          patches.values.insert(patches.values.end(), vector.begin(), vector.end());
      }
      girths.values.insert(girths.values.end(), {patch.radius / frame.unit, patch.chord / frame.unit});
      for (const float path : cloud->paths.col(index).head(count)) paths.values.push_back(path / frame.unit);
    }
  }
  return {{"patches", std::move(patches)}, {"girths", std::move(girths)}, {"paths", std::move(paths)}};
}

}  // namespace marrow
