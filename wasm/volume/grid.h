#pragma once

#include <array>
#include <cmath>

#include "geometry/mesh.h"

namespace marrow {

// A box of unit cells with their centres on whole numbers, symmetric about the origin.
class Grid {
 public:
  struct Step {
    int offset;  // in cell indices
    float length;
  };

  Grid() = default;

  // Holds every point within `extent` of the origin, with a border of empty cells around.
  explicit Grid(const Vec3& extent)
      : half_(extent.array().ceil().cast<int>() + 2), sides_(2 * half_.array() + 1) {
    size_t count = 0;
    for (int around = 0; around < 27; ++around) {
      const Eigen::Vector3i step(around % 3 - 1, around / 3 % 3 - 1, around / 9 - 1);
      if (!step.isZero())
        steps_[count++] = {cell(step) - cell(Eigen::Vector3i::Zero()), step.cast<float>().norm()};
    }
  }

  [[nodiscard]] int cellCount() const { return sides_.prod(); }
  [[nodiscard]] const Eigen::Vector3i& sides() const { return sides_; }
  [[nodiscard]] const std::array<Step, 26>& steps() const { return steps_; }

  [[nodiscard]] int cell(const Eigen::Vector3i& at) const {
    return at.x() + half_.x() + sides_.x() * (at.y() + half_.y() + sides_.y() * (at.z() + half_.z()));
  }

  // -1 on and beyond the border.
  [[nodiscard]] int cellAt(const Vec3& point) const {
    if (!(point.array().abs() < half_.cast<float>().array() - 0.5f).all()) return -1;
    return cell(point.array().rint().cast<int>());
  }

  [[nodiscard]] Vec3 centre(int cell) const {
    const Eigen::Vector3i at(cell % sides_.x(), cell / sides_.x() % sides_.y(),
                             cell / sides_.x() / sides_.y());
    return (at - half_).cast<float>();
  }

 private:
  Eigen::Vector3i half_ = Eigen::Vector3i::Zero();
  Eigen::Vector3i sides_ = Eigen::Vector3i::Zero();
  std::array<Step, 26> steps_{};
};

}  // namespace marrow
