#include "discovery/gates.h"

#include <Eigen/LU>
#include <numeric>

namespace marrow {
namespace {

constexpr float kTemperature = 2.0f / 3;
constexpr float kStretch = 0.1f;    // beyond 0 and 1, before the clamp
constexpr float kAsymmetry = 0.4f;  // of the price; below one, so a limb gets no joints for its twin's sake
constexpr float kRate = 4;

float sigmoid(float x) {
  return 1 / (1 + std::exp(-x));
}

// The chance that the gate is below `level`, which is from 0 to 1.
Expected chanceBelow(float level, float logAlpha) {
  const float chance =
      sigmoid(kTemperature * std::log((level + kStretch) / (1 + kStretch - level)) - logAlpha);
  return {chance, -chance * (1 - chance)};
}

// A quadratic model of one frame's cost: its inverse Hessian gives the cost of changing one parameter while
// the others compensate (Optimal Brain Surgeon: Hassibi and Stork 1993).
class InverseHessian {
 public:
  InverseHessian(const Pose& pose, const Quadratic& cost)
      : start_(stepBetween({std::vector(pose.rotations.size(), Eigen::Quaternionf::Identity())}, pose)),
        covariance_(Solver(cost.hessian).solve(Eigen::MatrixXf::Identity(start_.size(), start_.size()))),
        rotations_(start_ + covariance_ * cost.force) {}

  // How much the cost would rise without the joint.
  [[nodiscard]] float worthOf(Eigen::Index joint) const {
    const Vec3 rotation = rotations_.segment<3>(3 * joint);
    return rotation.dot(stiffnessOf(joint) * rotation) / 2;
  }

  void scale(Eigen::Index joint, float opening) {
    const Eigen::MatrixXf columns = covariance_.middleCols<3>(3 * joint);
    const Eigen::MatrixXf gain = columns.lazyProduct((1 - opening) * stiffnessOf(joint));
    rotations_ -= gain.lazyProduct(Vec3(rotations_.segment<3>(3 * joint)));
    for (Eigen::Index column = 0; column < covariance_.cols(); ++column)
      covariance_.col(column) -= columns(column, 0) * gain.col(0) + columns(column, 1) * gain.col(1) +
                                 columns(column, 2) * gain.col(2);
  }

  [[nodiscard]] Eigen::VectorXf step() const { return rotations_ - start_; }

 private:
  [[nodiscard]] Eigen::Matrix3f stiffnessOf(Eigen::Index joint) const {
    return covariance_.block<3, 3>(3 * joint, 3 * joint).cast<double>().inverse().cast<float>();
  }

  Eigen::VectorXf start_;
  Eigen::MatrixXf covariance_;
  Eigen::VectorXf rotations_;
};

}  // namespace

float openingOf(float logAlpha) {
  return std::clamp((1 + 2 * kStretch) * sigmoid(logAlpha) - kStretch, 0.0f, 1.0f);
}

Expected chanceOpen(float logAlpha) {
  const auto [value, slope] = chanceBelow(0, logAlpha);
  return {1 - value, -slope};
}

// By parts, it is the integral of 2 (1 - z) times the chance of being below z.
Expected squareShut(float logAlpha) {
  constexpr int steps = 16;
  Expected sum;
  for (int step = 0; step < steps; ++step) {
    const float level = (static_cast<float>(step) + 0.5f) / steps;
    const auto [value, slope] = chanceBelow(level, logAlpha);
    sum.value += 2 * (1 - level) * value / steps;
    sum.slope += 2 * (1 - level) * slope / steps;
  }
  return sum;
}

// The paper samples the gates; here their expected cost is computed exactly. Gates are updated one at a time,
// the least useful first: two joints that could replace each other would otherwise both close.
std::vector<bool> stepGates(GatedRig& rig, std::span<const Quadratic> costs, float price) {
  std::vector<InverseHessian> inverseHessians;
  inverseHessians.reserve(costs.size());
  for (size_t frame = 0; frame < costs.size(); ++frame)
    inverseHessians.emplace_back(rig.poses[frame], costs[frame]);
  const auto worthOf = [&](int joint) {
    float worth = 0;
    for (const InverseHessian& inverseHessian : inverseHessians) worth += inverseHessian.worthOf(joint);
    return std::max(worth, 0.0f);
  };
  std::vector<int> waiting(rig.skeleton.size() - 1);
  std::iota(waiting.begin(), waiting.end(), 1);
  std::vector<bool> isClosed(rig.skeleton.size());
  while (!waiting.empty()) {
    const int joint = std::ranges::min(waiting, {}, worthOf);
    std::erase(waiting, joint);
    Candidate& own = rig.candidates[joint];
    const float twin = own.twin < 0 ? 0.5f : openingOf(rig.candidates[own.twin].logAlpha);
    const float opens = -worthOf(joint) * squareShut(own.logAlpha).slope;
    const float shuts = price * (1 + kAsymmetry * (1 - 2 * twin)) * chanceOpen(own.logAlpha).slope;
    // The gradient is normalised, as Adam would.
    own.logAlpha = std::min(Candidate::kOpen, own.logAlpha + kRate * (opens - shuts) / (opens + shuts));
    const float opening = openingOf(own.logAlpha);
    isClosed[joint] = opening == 0;
    if (opening > 0.95f) continue;
    for (InverseHessian& inverseHessian : inverseHessians) inverseHessian.scale(joint, opening);
  }
  for (size_t frame = 0; frame < costs.size(); ++frame) {
    const Eigen::VectorXf step = inverseHessians[frame].step();
    if (step.allFinite()) rig.poses[frame] = stepped(rig.poses[frame], step);
  }
  return isClosed;
}

}  // namespace marrow
