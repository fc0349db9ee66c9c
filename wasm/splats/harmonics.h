#pragma once

#include "splats/splats.h"

namespace marrow {

// Turns view-dependent colour, so that what was seen along a direction is seen along its image.
class HarmonicRotation {
 public:
  // `rotation` is orthogonal, and may mirror.
  explicit HarmonicRotation(const Eigen::Matrix3f& rotation);

  void apply(Splats& splats, size_t splat) const;

 private:
  // Over degrees 1 to 3. Degrees do not mix, so only the blocks on the diagonal are set.
  Eigen::Matrix<float, 15, 15> mix_;
};

}  // namespace marrow
