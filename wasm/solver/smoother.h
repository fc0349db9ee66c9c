#pragma once

#include "solver/quadratic.h"

namespace marrow {

// Removes jitter from poses that were fitted one at a time. Each pose moves only along the directions that
// its frame constrains weakly. It holds a window of frames, so its memory is bounded.
class Smoother {
 public:
  // With no stiffness the poses stay as they are.
  explicit Smoother(float stiffness) : stiffness_(stiffness) {}

  // `certainty` is the hessian of the frame's cost about its pose. The first pose is kept as it is.
  void add(size_t frame, Pose pose, Eigen::MatrixXf certainty);

  // One for every frame up to the last. Those between keys are blended.
  std::vector<Pose> finish() &&;

 private:
  struct Key {
    size_t frame;
    Pose pose;
    Eigen::MatrixXf certainty;
  };

  void smoothWindow();

  float stiffness_;
  std::vector<Key> keys_;
  size_t settled_ = 1;
};

}  // namespace marrow
