#include <Eigen/LU>

#include "discovery/observations.h"
#include "discovery/rigid.h"

namespace marrow {
namespace {

constexpr size_t kMinPatch = 6;       // vertices
constexpr float kPatchArea = 0.004f;  // of the surface
constexpr float kNearness = 0.003f;   // how much a pivot's distance from its patch counts, beside its slip
constexpr float kMinCost = 0.2f;      // of a joint's price, in a patch that is worth a try

struct PosedFrame {
  Bones bones;
  std::vector<Vec3> targets;
};

// Spreads over the surface from a seed, through the vertices that fit worst.
std::vector<uint32_t> patchAround(const Observations& observations, uint32_t seed,
                                  std::span<const float> misses) {
  std::vector<uint32_t> patch{seed};
  float area = 0;
  for (size_t next = 0; next < patch.size() && (patch.size() < kMinPatch || area < kPatchArea); ++next) {
    for (const uint32_t other : observations.neighbours[patch[next]]) {
      if (misses[other] < 0.2f * misses[seed] || std::ranges::count(patch, other) > 0) continue;
      patch.push_back(other);
      area += observations.areas[other];
    }
  }
  return patch;
}

// The bone and the point about which the patch rotates with least slip (Anguelov et al. 2004).
Joint findPivot(const GatedRig& rig, std::span<const PosedFrame> posedFrames, const Bones& motions,
                const Vec3& centre) {
  std::pair<float, Joint> best{1e20f, {"", 0, centre}};
  for (int parent = 0; parent < std::ssize(posedFrames[0].bones); ++parent) {
    const float nearness = kNearness * static_cast<float>(posedFrames.size());
    Eigen::Matrix4f gram = Eigen::Matrix4f::Zero();
    for (size_t frame = 0; frame < posedFrames.size(); ++frame) {
      const Eigen::Matrix4f slip = motions[frame].matrix() - posedFrames[frame].bones[parent].matrix();
      gram += slip.transpose() * slip;
    }
    const Vec3 pivot = (gram.topLeftCorner<3, 3>() + nearness * Eigen::Matrix3f::Identity()).inverse() *
                       (nearness * centre - gram.col(3).head<3>());
    const Eigen::Vector4f position = pivot.homogeneous();
    const float cost = position.dot(gram * position) +
                       nearness * ((pivot - centre).squaredNorm() +
                                   0.1f * (pivot - rig.skeleton[parent].position).squaredNorm());
    if (cost < best.first) best = {cost, {"", parent, pivot}};
  }
  return best.second;
}

void addJoint(const Observations& observations, GatedRig& rig, std::span<const PosedFrame> posedFrames,
              std::span<const uint32_t> patch) {
  Vec3 centre = Vec3::Zero();
  for (const uint32_t vertex : patch) centre += rig.points[vertex].rest / patch.size();
  const int owner = rig.points[patch[0]].owner();
  Bones motions;
  for (const auto& [bones, targets] : posedFrames) {
    RigidFit fit;
    for (const uint32_t vertex : patch)
      fit.add(rig.points[vertex].rest, targets[vertex], observations.areas[vertex]);
    motions.push_back(fit.motion(Eigen::Quaternionf(bones[owner].linear())));
  }
  const Joint joint = findPivot(rig, posedFrames, motions, centre);
  for (size_t frame = 0; frame < posedFrames.size(); ++frame)
    rig.poses[frame].rotations.emplace_back(posedFrames[frame].bones[joint.parent].linear().transpose() *
                                            motions[frame].linear());
  for (const uint32_t vertex : patch)
    rig.points[vertex] =
        skinnedPointAt(rig.points[vertex].rest, Influences::only(static_cast<int>(rig.skeleton.size())));
  rig.skeleton.push_back(joint);
  rig.candidates.push_back({rig.candidates[owner].organ, joint.position});
}

}  // namespace

void growJoints(const Observations& observations, GatedRig& rig, size_t count) {
  std::vector<PosedFrame> posedFrames;
  std::vector<float> misses(rig.vertexCount());  // squares, summed over the frames
  for (size_t frame = 0; frame < observations.frames.size(); ++frame) {
    PosedFrame& seen = posedFrames.emplace_back(bonesOf(rig.skeleton, rig.poses[frame]));
    seen.targets = posePoints(rig.points, seen.bones);
    const std::vector<Loss> losses = observations.frames[frame]->losses(seen.targets);
    for (size_t vertex = 0; vertex < misses.size(); ++vertex) {
      const Vec3 miss = losses[vertex].force / losses[vertex].metric(0, 0);
      seen.targets[vertex] += miss;
      misses[vertex] += miss.squaredNorm();
    }
  }
  for (size_t tried = 0, added = 0; tried < 4 * count && added < count; ++tried) {
    const auto seed = static_cast<uint32_t>(std::ranges::max_element(misses) - misses.begin());
    const std::vector<uint32_t> patch = patchAround(observations, seed, misses);
    float cost = 0;
    for (const uint32_t vertex : patch) cost += observations.areas[vertex] * misses[vertex] / 2;
    const Vec3& position = rig.points[seed].rest;
    const int owner = rig.points[seed].owner();
    const bool isWorthIt =
        patch.size() >= 3 && cost > kMinCost * observations.price && owner < std::ssize(posedFrames[0].bones);
    if (isWorthIt) addJoint(observations, rig, posedFrames, patch);
    added += isWorthIt ? 1 : 0;
    for (const uint32_t vertex : patch) misses[vertex] = 0;
    for (size_t vertex = 0; vertex < misses.size(); ++vertex) {
      if (rig.points[vertex].owner() == owner && (rig.points[vertex].rest - position).norm() < 0.1f)
        misses[vertex] = 0;
    }
  }
}

}  // namespace marrow
