#include "tokens/rewards.h"

#include <random>

#include "geometry/segment.h"
#include "skin/influences.h"
#include "skin/linear_blend.h"
#include "volume/distance.h"

namespace marrow {
namespace {

constexpr float kCoverageFade = 0.05f * 196;  // the paper's, for each of its voxels along the body
constexpr int kProbes = 400;
constexpr float kBoneStep = 0.01f;  // in body space, like the next three
constexpr float kWeightFloor = 0.01f;
constexpr float kTwinGap = 0.02f;
constexpr float kLongestEdge = 0.1f;
constexpr float kMinWeight = 0.1f;
constexpr int kPoses = 5;
constexpr float kMaxBend = 0.25f;  // of each of a quaternion's x, y and z
constexpr float kStretchCost = 10;
constexpr int kMostWholeHops = 3;
constexpr float kTearCost = 5;

float toNearestJoint(const Skeleton& skeleton, const Vec3& position) {
  float least = kFar;
  for (const Joint& joint : skeleton) least = std::min(least, (joint.position - position).squaredNorm());
  return std::sqrt(least);
}

// Half by volume, as in the paper, and half by candidates, without which a thin leg counts for nothing.
float coverageOf(const Solid& solid, const Candidates& candidates, const Skeleton& skeleton) {
  const auto covered = [&](const Vec3& position) {
    return std::exp(-kCoverageFade * toNearestJoint(skeleton, position));
  };
  float sum = 0;
  for (int64_t probe = 0; probe < kProbes; ++probe) {
    const auto voxel = static_cast<int>(probe * solid.voxels.count() / kProbes);
    sum += covered(candidates.frame.enter(solid.voxels.centre(voxel))) / kProbes;
  }
  for (const Vec3& position : candidates.positions) sum += covered(position) / kJointCandidates;
  return sum / 2;
}

float containmentOf(const Solid& solid, const Candidates& candidates, const Skeleton& skeleton) {
  float inside = 0;
  float all = 0;
  for (const Joint& joint : std::span(skeleton).subspan(1)) {
    const Segment bone{skeleton[joint.parent].position, joint.position};
    const int steps = 1 + static_cast<int>(bone.length() / kBoneStep);
    for (int step = 0; step < steps; ++step, ++all) {
      if (solid.depthAt(candidates.frame.leave(bone.at((0.5f + step) / steps))) > 0) ++inside;
    }
  }
  return inside / all;
}

std::vector<Influences> guessWeights(const Candidates& candidates, const Skeleton& skeleton) {
  const std::vector<Vec3>& positions = candidates.positions;
  std::vector<std::vector<float>> gaps(positions.size(), std::vector<float>(skeleton.size(), kFar));
  for (const Joint& joint : std::span(skeleton).subspan(1)) {
    const Segment bone{skeleton[joint.parent].position, joint.position};
    const auto middle = std::ranges::min_element(
        positions, {}, [&](const Vec3& own) { return (own - bone.at(0.5f)).squaredNorm(); });
    for (int probe = 0; probe < kJointCandidates; ++probe) {
      const Vec3& position = positions[probe];
      const float detour = candidates.paths(probe, middle - positions.begin()) - (position - *middle).norm();
      float& gap = gaps[probe][joint.parent];
      gap = std::min(gap, (bone.nearest(position) - position).norm() + std::max(detour, 0.0f));
    }
  }
  std::vector<Influences> weights(positions.size());
  for (size_t probe = 0; probe < positions.size(); ++probe) {
    for (int joint = 0; joint < std::ssize(skeleton); ++joint) {
      const float nearness = 1 / (gaps[probe][joint] + kWeightFloor);
      weights[probe].offer(joint, nearness * nearness * nearness * nearness);
    }
    weights[probe].normalise();
  }
  return weights;
}

// Weights that sum to one over at most nine joints always have one above the threshold, so of the paper's two
// faults only "more than four" can arise.
float sparsityOf(const std::vector<Influences>& weights) {
  const auto crowded = std::ranges::count_if(weights, [](const Influences& own) {
    return own.all().size() > 4 && own.all()[4].amount > kMinWeight;
  });
  return 1 - static_cast<float>(crowded) / static_cast<float>(weights.size());
}

float smoothnessOf(const Candidates& candidates, const Skeleton& skeleton,
                   const std::vector<Influences>& weights) {
  const std::vector<Vec3>& positions = candidates.positions;
  std::mt19937 random(0);  // NOLINT(bugprone-random-generator-seed): the same poses for every rig
  const auto bend = [&] { return kMaxBend * (static_cast<float>(random() % 2001) / 1000 - 1); };
  float stretch = 0;
  float edges = 1e-6f;
  for (int trial = 0; trial < kPoses; ++trial) {
    std::vector<Eigen::Quaternionf> rotations(skeleton.size());
    for (Eigen::Quaternionf& rotation : rotations)
      rotation = Eigen::Quaternionf{1, bend(), bend(), bend()}.normalized();
    const std::vector<Eigen::Isometry3f> pose = poseSkeleton(skeleton, rotations);
    std::vector<Vec3> posed(positions.size(), Vec3::Zero());
    for (int from = 0; from < kJointCandidates; ++from) {
      for (const auto& [joint, amount] : weights[from].all())
        posed[from] += amount * (pose[joint] * positions[from]);
      for (int to = 0; to < from; ++to) {
        if (candidates.paths(to, from) > kLongestEdge) continue;
        const float rest = (positions[from] - positions[to]).norm() + kWeightFloor;
        stretch += std::max(0.0f, ((posed[from] - posed[to]).norm() + kWeightFloor) / rest - 1);
        ++edges;
      }
    }
  }
  return 1 / (1 + kStretchCost * stretch / edges);
}

float symmetryOf(const Solid& solid, const Candidates& candidates, const Skeleton& skeleton) {
  if (!candidates.mirrored) return 1;
  const auto lonely = std::ranges::count_if(skeleton, [&](const Joint& joint) {
    const Vec3 image = reflected(joint.position);
    return solid.depthAt(candidates.frame.leave(image)) > 0 && toNearestJoint(skeleton, image) > kTwinGap;
  });
  return 1 - static_cast<float>(lonely) / static_cast<float>(skeleton.size());
}

// The chance that flesh with these labels belongs to this organ. A horn or a load is rigid on what bears it.
float chanceOf(Organ organ, const LabelChances& chances) {
  using enum SurfaceLabel;
  const auto of = [&](auto... labels) { return (chances[indexOf(labels)] + ...); };
  switch (organ) {
    case Organ::kSpine:
      return of(kTrunk, kLoad, kCloth);
    case Organ::kNeck:
    case Organ::kHead:
    case Organ::kJaw:
      return of(kHead, kHorn, kHair);
    case Organ::kTail:
      return of(kTail) + of(kFin) / 2;
    case Organ::kLeg:
      return of(kLeftLeg, kRightLeg, kLeftForeleg, kRightForeleg);
    case Organ::kArm:
      return of(kLeftArm, kRightArm, kLeftProp, kRightProp);
    case Organ::kWing:
      return of(kLeftWing, kRightWing);
    case Organ::kFin:
      return of(kFin);
    case Organ::kTentacle:
      return of(kTentacle);
    case Organ::kEar:
      return of(kEar);
    default:
      return 0;
  }
}

// By probe: the joint whose bone is nearest to the middle of its limb.
std::vector<int> findHolders(const SurfaceProbes& surface, const Skeleton& skeleton) {
  std::vector<int> holders;
  for (const SurfaceProbe& probe : surface.all) {
    const Vec3 axis = probe.axis();
    const auto gap = [&](const Joint& end) {
      return (Segment{skeleton[end.parent].position, end.position}.nearest(axis) - axis).squaredNorm();
    };
    holders.push_back(std::ranges::min_element(std::span(skeleton).subspan(1), {}, gap)->parent);
  }
  return holders;
}

float labelsOf(const SurfaceProbes& surface, std::span<const int> holders, std::span<const Organ> organs) {
  float sum = 0;
  for (size_t probe = 0; probe < holders.size(); ++probe)
    sum += chanceOf(organs[holders[probe]], surface.all[probe].labels);
  return sum / static_cast<float>(holders.size());
}

int hopsBetween(const Skeleton& skeleton, int one, int other) {
  int hops = 0;
  for (; one != other; ++hops) (one > other ? one : other) = skeleton[std::max(one, other)].parent;
  return hops;
}

float wholenessOf(const SurfaceProbes& surface, std::span<const int> holders, const Skeleton& skeleton) {
  const auto torn = std::ranges::count_if(surface.neighbours, [&](const std::array<int, 2>& pair) {
    return hopsBetween(skeleton, holders[pair[0]], holders[pair[1]]) > kMostWholeHops;
  });
  return 1 / (1 + kTearCost * static_cast<float>(torn) / static_cast<float>(surface.neighbours.size()));
}

}  // namespace

// The paper gives only coverage's weight.
float Rewards::total() const {
  return 5 * coverage + containment + sparsity + smoothness + count + symmetry + 2 * labels + wholeness;
}

Rewards rewardsOf(const Solid& solid, const Candidates& candidates, const Creature& inBodySpace,
                  float wanted) {
  const Skeleton& skeleton = inBodySpace.skeleton;
  const std::vector<Influences> weights = guessWeights(candidates, skeleton);
  const std::vector<int> holders = findHolders(candidates.surface, skeleton);
  const auto joints = static_cast<float>(std::ranges::count(skeleton, true, &Joint::deforms));
  return {.coverage = coverageOf(solid, candidates, skeleton),
          .containment = containmentOf(solid, candidates, skeleton),
          .sparsity = sparsityOf(weights),
          .smoothness = smoothnessOf(candidates, skeleton, weights),
          .count = std::min(joints / wanted, wanted / joints),
          .symmetry = symmetryOf(solid, candidates, skeleton),
          .labels = labelsOf(candidates.surface, holders, inBodySpace.organs),
          .wholeness = wholenessOf(candidates.surface, holders, skeleton)};
}

}  // namespace marrow
