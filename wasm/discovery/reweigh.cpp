#include "discovery/observations.h"

namespace marrow {
namespace {

constexpr int kChoices = 8;

using Amounts = Eigen::Matrix<float, kChoices, 1>;
using Gram = Eigen::Matrix<float, kChoices, kChoices>;

struct PosedFrame {
  Bones bones;
  std::vector<Vec3> posed;
  std::vector<Loss> losses;
};

// Minimises w.gram.w / 2 - force.w over weights that sum to one, by moving weight between two at a time.
void descend(const Gram& gram, const Amounts& force, const Eigen::Array<bool, kChoices, 1>& isAllowed,
             Amounts& amounts) {
  Amounts slopes = gram * amounts - force;
  for (int step = 0; step < 40; ++step) {
    int from = -1;
    int to = -1;
    for (int choice = 0; choice < kChoices; ++choice) {
      if (amounts[choice] > 0 && (from < 0 || slopes[choice] > slopes[from])) from = choice;
      if (isAllowed[choice] && (to < 0 || slopes[choice] < slopes[to])) to = choice;
    }
    if (from < 0 || to < 0) return;
    const float curvature = gram(from, from) + gram(to, to) - 2 * gram(from, to);
    const float moved = curvature > 0 ? std::min(amounts[from], (slopes[from] - slopes[to]) / curvature) : 0;
    if (std::isnan(moved) || (moved <= 1e-3f && moved != amounts[from])) return;
    amounts[from] -= moved;
    amounts[to] += moved;
    slopes += moved * (gram.col(to) - gram.col(from));
  }
}

// The bone that alone would carry a vertex best, which may lie across a gap in the surface.
int bestCarrier(const Vec3& rest, size_t vertex, std::span<const PosedFrame> seen) {
  Eigen::ArrayXf costs = Eigen::ArrayXf::Zero(std::ssize(seen[0].bones));
  for (size_t frame = 0; frame < seen.size(); frame += seen.size() / 6 + 1) {
    const Loss& loss = seen[frame].losses[vertex];
    const Vec3 target = seen[frame].posed[vertex] + loss.force / loss.metric(0, 0);
    for (Eigen::Index joint = 0; joint < costs.size(); ++joint)
      costs[joint] += (seen[frame].bones[joint] * rest - target).squaredNorm();
  }
  Eigen::Index best = 0;
  costs.minCoeff(&best);
  return static_cast<int>(best);
}

SkinnedPoint reweigh(const Observations& observations, const GatedRig& rig, size_t vertex,
                     std::span<const PosedFrame> seen, InfluenceMean& mean) {
  const SkinnedPoint& own = rig.points[vertex];
  const std::vector<uint32_t>& around = observations.neighbours[vertex];
  // Smoothing weakens with a neighbour's distance, so that it does not flatten a coarse mesh.
  for (const auto& [joint, amount] : own.influences) mean.add(joint, amount);
  for (const uint32_t other : around) {
    const float nearness = 0.02f / (0.02f + (rig.points[other].rest - own.rest).norm());
    for (const auto& [joint, amount] : rig.points[other].influences) mean.add(joint, nearness * amount);
  }
  const Influences usual = mean.take();
  std::vector<int> joints;
  const auto offer = [&](int joint) {
    if (joints.size() < kChoices && std::ranges::count(joints, joint) == 0) joints.push_back(joint);
  };
  offer(own.owner());
  if (observations.isExact) offer(bestCarrier(own.rest, vertex, seen));
  for (const Influence& influence : usual.all()) offer(influence.joint);

  const Eigen::Index count = std::ssize(joints);
  const float stiffness =
      static_cast<float>(seen.size()) * observations.areas[vertex] * observations.grain * observations.grain;
  Gram gram = stiffness * Gram::Identity();
  Amounts force = Amounts::Zero();
  for (const auto& [bones, posed, losses] : seen) {
    Eigen::Matrix<float, kChoices, 3> moves = Eigen::Matrix<float, kChoices, 3>::Zero();
    for (Eigen::Index choice = 0; choice < count; ++choice)
      moves.row(choice) = bones[joints[choice]] * own.rest - posed[vertex];
    gram += moves.lazyProduct(losses[vertex].metric).eval().lazyProduct(moves.transpose());
    force += moves.lazyProduct(losses[vertex].force);
  }
  Amounts amounts = Amounts::Zero();
  for (Eigen::Index choice = 0; choice < count; ++choice) amounts[choice] = usual.on(joints[choice]);
  force += stiffness * amounts;
  amounts /= amounts.sum();

  Eigen::Array<bool, kChoices, 1> isAllowed =
      Amounts::LinSpaced(0, kChoices - 1).array() < static_cast<float>(count) - 0.5f;
  descend(gram, force, isAllowed, amounts);
  Amounts ranked = amounts;
  std::ranges::sort(ranked, std::greater());
  isAllowed = amounts.array() > std::max(ranked[SkinnedPoint::kSlots], 0.01f) || amounts.array() == ranked[0];
  amounts = isAllowed.select(amounts, 0);
  amounts /= amounts.sum();
  descend(gram, force, isAllowed, amounts);
  for (Eigen::Index choice = 0; choice < count; ++choice) mean.add(joints[choice], amounts[choice]);
  return skinnedPointAt(own.rest, mean.take());
}

}  // namespace

// After Le and Deng 2014, with a pull toward the neighbours' weights.
void stepWeights(const Observations& observations, GatedRig& rig) {
  std::vector<PosedFrame> seen(observations.frames.size());
  for (size_t frame = 0; frame < seen.size(); ++frame) {
    seen[frame].bones = bonesOf(rig.skeleton, rig.poses[frame]);
    seen[frame].posed = posePoints(rig.points, seen[frame].bones);
    seen[frame].losses = observations.frames[frame]->losses(seen[frame].posed);
  }
  InfluenceMean mean;
  for (size_t vertex = 0; vertex < rig.vertexCount(); ++vertex)
    rig.points[vertex] = reweigh(observations, rig, vertex, seen, mean);
}

}  // namespace marrow
