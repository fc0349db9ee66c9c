#include "discovery/dense_tree.h"

#include "anatomy/joint_names.h"
#include "geometry/segment.h"
#include "skin/bind.h"
#include "skin/transfer.h"

namespace marrow {
namespace {

constexpr float kMaxCandidates = 110;
constexpr float kBasisWidth = 0.5f;  // in spacings
constexpr float kMirrorGap = 0.01f;

// One bone of the geometric skeleton, cut into even pieces.
struct Run {
  Segment line{Vec3::Zero(), Vec3::Zero()};
  int first = 0;
  int count = 0;

  // From 0 to `count`.
  [[nodiscard]] float parameterOf(const Vec3& point) const {
    return static_cast<float>(count) * (line.nearest(point) - line.from).norm() /
           std::max(line.length(), 1e-9f);
  }
};

void findTwins(const Solid& solid, const Frame& canonical, GatedRig& rig) {
  const Frame& voxels = solid.proxy.frame;
  for (size_t joint = 0; solid.mirrored && joint < rig.candidates.size(); ++joint) {
    Candidate& candidate = rig.candidates[joint];
    const Vec3 image =
        canonical.enter(voxels.leave(reflected(voxels.enter(canonical.leave(candidate.home)))));
    const auto gap = [&](const Candidate& other) { return (other.home - image).norm(); };
    const auto nearest = std::ranges::min_element(rig.candidates, {}, gap);
    if (gap(*nearest) < kMirrorGap && gap(candidate) > 2 * kMirrorGap)
      candidate.twin = static_cast<int>(nearest - rig.candidates.begin());
  }
}

}  // namespace

GatedRig buildDenseTree(const Mesh& mesh, const Solid& solid, const Skeleton& geometric,
                        const Proxy& canonicalProxy, float spacing) {
  const Frame& canonical = canonicalProxy.frame;
  std::vector<Run> runs(geometric.size());
  for (int joint = static_cast<int>(geometric.size()) - 1; joint >= 0; --joint) {
    runs[joint].line.from = canonical.enter(geometric[joint].position);
    if (geometric[joint].parent >= 0) runs[geometric[joint].parent].line.to = runs[joint].line.from;
  }
  float length = 0;
  for (size_t joint = 0; joint < runs.size(); ++joint)
    length += geometric[joint].deforms ? runs[joint].line.length() : 0;
  spacing = std::max(spacing, length / kMaxCandidates);

  GatedRig rig;
  std::vector<SkinnedPoint> balls;
  for (size_t joint = 0; joint < runs.size(); ++joint) {
    if (!geometric[joint].deforms) continue;
    Run& run = runs[joint];
    run.first = static_cast<int>(rig.skeleton.size());
    run.count = std::max(1, static_cast<int>(std::lround(run.line.length() / spacing)));
    int parent = geometric[joint].parent;
    if (parent >= 0)
      parent = runs[parent].first +
               std::min(static_cast<int>(runs[parent].parameterOf(run.line.from)), runs[parent].count - 1);
    for (int piece = 0; piece < run.count; ++piece) {
      const Vec3 position = run.line.at(static_cast<float>(piece) / static_cast<float>(run.count));
      rig.skeleton.push_back({"", std::exchange(parent, run.first + piece), position});
      rig.candidates.push_back({organInName(geometric[joint].name).value_or(Organ::kLimb), position});
      balls.push_back(skinnedPointAt(position, Influences::only(parent)));
      const Frame& voxels = solid.proxy.frame;
      rig.radii.push_back(solid.depthAt(voxels.enter(canonical.leave(position))) * voxels.unit /
                          canonical.unit);
    }
  }
  findTwins(solid, canonical, rig);

  InfluenceMean mean;
  for (const Influences& coarse :
       gatherWeights(canonicalProxy, bindSkin(mesh, solid, geometric, SkinnedPoint::kSlots))) {
    const Vec3& position = canonicalProxy.mesh.positions[rig.points.size()];
    for (const auto& [joint, amount] : coarse.all()) {
      const Run& run = runs[joint];
      const Eigen::ArrayXf middles =
          Eigen::ArrayXf::LinSpaced(run.count, 0.5f, static_cast<float>(run.count) - 0.5f);
      const Eigen::ArrayXf basis =
          (-((middles - run.parameterOf(position)) / kBasisWidth).square() / 2).exp();
      for (int piece = 0; piece < run.count; ++piece)
        mean.add(run.first + piece, amount * basis[piece] / basis.sum());
    }
    rig.points.push_back(skinnedPointAt(position, mean.take()));
  }
  rig.points.insert(rig.points.end(), balls.begin(), balls.end());
  return rig;
}

}  // namespace marrow
