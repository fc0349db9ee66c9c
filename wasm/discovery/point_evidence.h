#pragma once

#include <utility>

#include "solver/losses.h"

namespace marrow {

// A frame that says where each vertex is: exactly for a mesh, and along two directions for a video.
class PointEvidence : public Evidence {
 public:
  PointEvidence(std::vector<Vec3> targets, std::vector<float> weights, Eigen::Matrix3f metric,
                float tolerance)
      : targets_(std::move(targets)),
        weights_(std::move(weights)),
        metric_(std::move(metric)),
        tolerance_(tolerance) {}

  [[nodiscard]] std::vector<Loss> losses(std::span<const Vec3> posed) override {
    std::vector<Loss> losses(posed.size());
    for (size_t point = 0; point < targets_.size(); ++point)
      losses[point].add(pointLoss(posed[point], targets_[point], metric_, tolerance_), weights_[point]);
    return losses;
  }

 private:
  std::vector<Vec3> targets_;
  std::vector<float> weights_;
  Eigen::Matrix3f metric_;
  float tolerance_;
};

}  // namespace marrow
