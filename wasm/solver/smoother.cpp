#include "solver/smoother.h"

#include <utility>

namespace marrow {
namespace {

constexpr size_t kWindow = 48;
constexpr int kSweeps = 12;

}  // namespace

void Smoother::add(size_t frame, Pose pose, Eigen::MatrixXf certainty) {
  keys_.push_back({frame, std::move(pose), std::move(certainty)});
  if (keys_.size() - settled_ == kWindow) smoothWindow();
}

// Gauss-Seidel sweeps on the sum of each key's own cost and the squares of the accelerations.
void Smoother::smoothWindow() {
  const size_t first = std::exchange(settled_, keys_.size());
  const auto gapBefore = [&](size_t key) {
    return static_cast<float>(keys_[key].frame - keys_[key - 1].frame);
  };
  // How the acceleration at `middle` changes with the keys before it, at it and after it.
  const auto stencil = [&](size_t middle) {
    const float before = 1 / gapBefore(middle);
    const float after = 1 / gapBefore(middle + 1);
    return Vec3(before, -before - after, after);
  };
  const auto middlesOf = [&](size_t key) {
    return std::pair(std::max<size_t>(key, 2) - 1, std::min(key + 2, keys_.size() - 1));
  };
  std::vector<Solver> solvers;
  std::vector<Pose> fitted;
  for (size_t key = first; key < keys_.size(); ++key) {
    Eigen::MatrixXf hessian = keys_[key].certainty;
    for (auto [middle, end] = middlesOf(key); middle < end; ++middle)
      hessian.diagonal().array() += stiffness_ * std::pow(stencil(middle)[key + 1 - middle], 2.0f);
    solvers.emplace_back(std::move(hessian));
    fitted.push_back(keys_[key].pose);
  }
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (size_t key = first; key < keys_.size(); ++key) {
      Pose& pose = keys_[key].pose;
      Eigen::VectorXf force = keys_[key].certainty * stepBetween(pose, fitted[key - first]);
      for (auto [middle, end] = middlesOf(key); middle < end; ++middle) {
        const Vec3 factors = stencil(middle);
        force -= stiffness_ * factors[key + 1 - middle] *
                 (factors[0] * stepBetween(keys_[middle].pose, keys_[middle - 1].pose) +
                  factors[2] * stepBetween(keys_[middle].pose, keys_[middle + 1].pose));
      }
      pose = stepped(pose, solvers[key - first].solve(force));
    }
  }
  for (size_t key = first; key < keys_.size(); ++key) keys_[key].certainty = {};
}

std::vector<Pose> Smoother::finish() && {
  smoothWindow();
  std::vector<Pose> poses{keys_[0].pose};
  for (size_t key = 1; key < keys_.size(); ++key) {
    const Key& from = keys_[key - 1];
    const Eigen::VectorXf step = stepBetween(from.pose, keys_[key].pose) / (keys_[key].frame - from.frame);
    while (poses.size() <= keys_[key].frame)
      poses.push_back(stepped(from.pose, (poses.size() - from.frame) * step));
  }
  return poses;
}

}  // namespace marrow
