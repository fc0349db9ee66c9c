#include "solver/quadratic.h"

#include <Eigen/Cholesky>
#include <cmath>
#include <utility>

namespace marrow {
namespace {

using Eigen::Index;
using Eigen::Matrix3f;
using Screws = Eigen::Matrix<float, 6, 3>;

// Over small screw motions of each bone alone: a rotation about the origin, then a shift.
Quadratic overBones(const Bones& bones, std::span<const SkinnedPoint> skinnedPoints,
                    std::span<const Loss> losses) {
  const auto size = static_cast<Index>(6 * (bones.size() + 1));
  Quadratic sum{0, Eigen::VectorXf::Zero(size), Eigen::MatrixXf::Zero(size, size)};
  for (size_t point = 0; point < skinnedPoints.size(); ++point) {
    const SkinnedPoint& skinned = skinnedPoints[point];
    const Loss& loss = losses[point];
    sum.cost += loss.cost;
    if (loss.metric.trace() == 0) continue;
    std::array<Screws, SkinnedPoint::kSlots> levers;
    for (size_t slot = 0; slot < SkinnedPoint::kSlots && skinned.influences[slot].amount > 0; ++slot) {
      const auto [joint, amount] = skinned.influences[slot];
      levers[slot].topRows<3>() = Matrix3f(Vec3(amount * (bones[joint] * skinned.rest)).asSkewSymmetric());
      levers[slot].bottomRows<3>() = amount * Matrix3f::Identity();
      const Index own = 6 * Index{joint};
      sum.force.segment<6>(own) += levers[slot] * loss.force;
      const Screws pulled = levers[slot] * loss.metric;
      for (size_t other = 0; other <= slot; ++other) {
        const Eigen::Matrix<float, 6, 6> block = pulled * levers[other].transpose();
        const Index theirs = 6 * Index{skinned.influences[other].joint};
        sum.hessian.block<6, 6>(own, theirs) += block;
        if (other < slot) sum.hessian.block<6, 6>(theirs, own) += block.transpose();
      }
    }
  }
  return sum;
}

// Lets each bone's motion carry its descendants, as in the composite rigid body algorithm (Featherstone
// 2008). The last block stands for the whole body.
void carryDescendants(const Skeleton& skeleton, Quadratic& sum) {
  const Index count = std::ssize(skeleton);
  const auto above = [&](Index joint) {
    return 6 * (skeleton[joint].parent < 0 ? count : skeleton[joint].parent);
  };
  for (int side = 0; side < 2; ++side) {
    for (Index joint = count - 1; joint >= 0; --joint)
      sum.hessian.middleCols<6>(above(joint)) += sum.hessian.middleCols<6>(6 * joint);
    if (side == 0) sum.hessian.transposeInPlace();
  }
  for (Index joint = count - 1; joint >= 0; --joint)
    sum.force.segment<6>(above(joint)) += sum.force.segment<6>(6 * joint);
}

// The screw motions that three parameters of a step give one bone and its descendants.
struct JacobianBlock {
  Index offset;
  Screws screws;
};

std::vector<JacobianBlock> freedomsOf(const Skeleton& skeleton, const Bones& bones, bool movesJoints) {
  const Index count = std::ssize(skeleton);
  std::vector<JacobianBlock> blocks(movesJoints ? 2 * count + 1 : count + 1, {6 * count, Screws::Zero()});
  blocks[count].screws.bottomRows<3>().setIdentity();
  for (Index joint = 0; joint < count; ++joint) {
    const int parent = skeleton[joint].parent;
    const Matrix3f axes = parent < 0 ? Matrix3f::Identity() : Matrix3f(bones[parent].linear());
    blocks[joint].offset = 6 * joint;
    blocks[joint].screws.topRows<3>() = axes;
    blocks[joint].screws.bottomRows<3>() =
        Matrix3f((bones[joint] * skeleton[joint].position).asSkewSymmetric()) * axes;
    if (!movesJoints) continue;
    blocks[count + 1 + joint].offset = 6 * joint;
    blocks[count + 1 + joint].screws.bottomRows<3>() = axes - bones[joint].linear();
  }
  return blocks;
}

}  // namespace

void Quadratic::addSpring(Index slot, const Vec3& wanted, const Matrix3f& stiffness) {
  cost += wanted.dot(stiffness * wanted) / 2;
  force.segment<3>(3 * slot) += stiffness * wanted;
  hessian.block<3, 3>(3 * slot, 3 * slot) += stiffness;
}

void Quadratic::addSpring(Index slot, const Vec3& wanted, float stiffness) {
  addSpring(slot, wanted, stiffness * Matrix3f::Identity());
}

Quadratic linearise(const Skeleton& skeleton, const Bones& bones, std::span<const SkinnedPoint> skinnedPoints,
                    std::span<const Loss> losses, bool movesJoints) {
  Quadratic sum = overBones(bones, skinnedPoints, losses);
  carryDescendants(skeleton, sum);
  const std::vector<JacobianBlock> blocks = freedomsOf(skeleton, bones, movesJoints);
  const Index count = std::ssize(blocks);
  Quadratic result{sum.cost, Eigen::VectorXf(3 * count), Eigen::MatrixXf(3 * count, 3 * count)};
  for (Index column = 0; column < count; ++column) {
    const auto& [offset, screws] = blocks[column];
    result.force.segment<3>(3 * column) = screws.transpose() * sum.force.segment<6>(offset);
    for (Index row = column; row < count; ++row) {
      const Screws half = sum.hessian.block<6, 6>(blocks[row].offset, offset) * screws;
      const Matrix3f block = blocks[row].screws.transpose() * half;
      result.hessian.block<3, 3>(3 * row, 3 * column) = block;
      result.hessian.block<3, 3>(3 * column, 3 * row) = block.transpose();
    }
  }
  return result;
}

// Rounding can leave a stiff matrix just short of definite, so the diagonal is increased until it factorises.
Solver::Solver(Eigen::MatrixXf matrix) {
  for (int attempt = 0; attempt < 8; ++attempt) {
    matrix.diagonal() *= 1 + 1e-5f * std::pow(10.0f, static_cast<float>(attempt));
    lower_ = matrix;
    if (Eigen::LLT<Eigen::Ref<Eigen::MatrixXf>>(lower_).info() == Eigen::Success) return;
  }
  lower_ = matrix.diagonal().cwiseAbs().cwiseMax(1e-20f).cwiseSqrt().asDiagonal();
}

Eigen::MatrixXf Solver::whiten(Eigen::MatrixXf columns) const {
  lower_.triangularView<Eigen::Lower>().solveInPlace(columns);
  return columns;
}

Eigen::MatrixXf Solver::solve(Eigen::MatrixXf columns) const {
  columns = whiten(std::move(columns));
  lower_.transpose().triangularView<Eigen::Upper>().solveInPlace(columns);
  return columns;
}

Eigen::Quaternionf fromRotationVector(const Vec3& axisTimesAngle) {
  const float angle = axisTimesAngle.norm();
  return angle > 0 ? Eigen::Quaternionf(Eigen::AngleAxisf(angle, axisTimesAngle / angle))
                   : Eigen::Quaternionf::Identity();
}

Vec3 vectorOf(const Eigen::Quaternionf& rotation) {
  const Eigen::AngleAxisf shorter(rotation);
  return shorter.angle() * shorter.axis();
}

Pose stepped(Pose pose, const Eigen::VectorXf& step) {
  const Index count = std::ssize(pose.rotations);
  for (Index joint = 0; joint < count; ++joint)
    pose.rotations[joint] =
        (fromRotationVector(step.segment<3>(3 * joint)) * pose.rotations[joint]).normalized();
  pose.offset += step.segment<3>(3 * count);
  return pose;
}

Eigen::VectorXf stepBetween(const Pose& from, const Pose& to) {
  const Index count = std::ssize(from.rotations);
  Eigen::VectorXf step(3 * count + 3);
  for (Index joint = 0; joint < count; ++joint)
    step.segment<3>(3 * joint) = vectorOf(to.rotations[joint] * from.rotations[joint].conjugate());
  step.tail<3>() = to.offset - from.offset;
  return step;
}

}  // namespace marrow
