#pragma once

#include "solver/evidence.h"

// Gauss-Newton steps for a pose. A step holds three numbers per joint, which turn it about its parent's axes,
// and then three that shift the roots.
namespace marrow {

// A step s adds s.hessian.s / 2 - force.s to the cost.
struct Quadratic {
  float cost = 0;
  Eigen::VectorXf force;
  Eigen::MatrixXf hessian;

  // A spring on three numbers from 3 * `slot`, which would have them be `wanted`.
  void addSpring(Eigen::Index slot, const Vec3& wanted, const Eigen::Matrix3f& stiffness);
  void addSpring(Eigen::Index slot, const Vec3& wanted, float stiffness);
};

// With `movesJoints`, three more numbers per joint follow, which move it in the bind pose.
Quadratic linearise(const Skeleton& skeleton, const Bones& bones, std::span<const SkinnedPoint> skinnedPoints,
                    std::span<const Loss> losses, bool movesJoints = false);

// The inverse of a positive definite matrix, times columns. It is instantiated once, as Eigen's solvers add
// much code.
class Solver {
 public:
  explicit Solver(Eigen::MatrixXf matrix);
  [[nodiscard]] Eigen::MatrixXf solve(Eigen::MatrixXf columns) const;
  // The matrix whose transpose times itself is columns' transpose times `solve(columns)`.
  [[nodiscard]] Eigen::MatrixXf whiten(Eigen::MatrixXf columns) const;

 private:
  Eigen::MatrixXf lower_;
};

Eigen::Quaternionf fromRotationVector(const Vec3& axisTimesAngle);
// The inverse, by the shorter way.
Vec3 vectorOf(const Eigen::Quaternionf& rotation);

Pose stepped(Pose pose, const Eigen::VectorXf& step);
Eigen::VectorXf stepBetween(const Pose& from, const Pose& to);

}  // namespace marrow
