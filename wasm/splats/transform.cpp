#include "splats/transform.h"

#include <cmath>
#include <optional>

#include "splats/harmonics.h"

namespace marrow {
namespace {

using Eigen::Matrix3f;

constexpr int kMaxSweeps = 8;
constexpr float kSquare = 1e-6f;  // the cosine of an angle that counts as right

// M = rotation * diag(lengths) * mixing', where `mixing` is a rotation too. A length is negative where M
// mirrors.
struct Factors {
  Matrix3f rotation;
  Vec3 lengths;
  Matrix3f mixing = Matrix3f::Identity();
};

// Mixes two columns until they are at right angles. False if they already were.
bool square(Matrix3f& columns, Matrix3f& mixing, int a, int b) {
  const float overlap = columns.col(a).dot(columns.col(b));
  if (std::abs(overlap) <= kSquare * columns.col(a).norm() * columns.col(b).norm()) return false;
  const float lead = (columns.col(b).squaredNorm() - columns.col(a).squaredNorm()) / (2 * overlap);
  const float tangent = std::copysign(1.0f, lead) / (std::abs(lead) + std::sqrt(1 + lead * lead));
  const float cosine = 1 / std::sqrt(1 + tangent * tangent);
  for (Matrix3f* matrix : {&columns, &mixing}) {
    const Vec3 first = matrix->col(a);
    matrix->col(a) = cosine * (first - tangent * matrix->col(b));
    matrix->col(b) = cosine * (tangent * first + matrix->col(b));
  }
  return true;
}

// One-sided Jacobi (Hestenes 1958). Unlike an eigensolver on the covariance, it keeps a flat splat's
// thickness in floats, and the order of its axes.
Factors factor(Matrix3f columns) {
  Factors factors{Matrix3f::Identity(), Vec3::Zero()};
  const float largest = columns.cwiseAbs().maxCoeff();
  if (!std::isnormal(largest)) return factors;
  columns /= largest;
  for (int sweep = 0, changes = 1; sweep < kMaxSweeps && changes > 0; ++sweep) {
    changes = 0;
    for (int a = 0; a < 3; ++a) changes += square(columns, factors.mixing, a, (a + 1) % 3) ? 1 : 0;
  }
  // A column may have no length, so the shorter ones only guide a frame that starts from the longest.
  int first = 0;
  columns.colwise().squaredNorm().maxCoeff(&first);
  int second = (first + 1) % 3;
  int third = (first + 2) % 3;
  const bool isSwapped = columns.col(third).squaredNorm() > columns.col(second).squaredNorm();
  if (isSwapped) std::swap(second, third);
  const Vec3 along = columns.col(first).normalized();
  Vec3 across = columns.col(second) - along * along.dot(columns.col(second));
  across = across.norm() > kSquare ? across.normalized() : along.unitOrthogonal();
  factors.rotation.col(first) = along;
  factors.rotation.col(second) = across;
  factors.rotation.col(third) = isSwapped ? across.cross(along) : along.cross(across);
  factors.lengths = largest * factors.rotation.cwiseProduct(columns).colwise().sum();
  return factors;
}

Matrix3f nearestOrthogonal(const Matrix3f& linear) {
  const Factors factors = factor(linear);
  const Vec3 signs = factors.lengths.unaryExpr([](float length) { return std::copysign(1.0f, length); });
  return factors.rotation * signs.asDiagonal() * factors.mixing.transpose();
}

}  // namespace

void transformSplats(Splats& splats, const std::function<Eigen::Affine3f(size_t)>& transformOf) {
  std::optional<HarmonicRotation> rotation;
  Matrix3f turnedBy = Matrix3f::Zero();
  for (size_t splat = 0; splat < splats.size(); ++splat) {
    const Eigen::Affine3f transform = transformOf(splat);
    const Matrix3f linear = transform.linear();
    splats.centres[splat] = transform * splats.centres[splat];
    if (linear.isIdentity(0)) continue;
    const Factors factors = factor(linear * splats.axes(splat));
    splats.rotations[splat] = Eigen::Quaternionf(factors.rotation).normalized().coeffs();
    splats.scales[splat] = factors.lengths.cwiseAbs();
    if (splats.harmonics.size() <= 1) continue;
    if (!rotation || linear != turnedBy) rotation.emplace(nearestOrthogonal(turnedBy = linear));
    rotation->apply(splats, splat);
  }
}

void skinSplats(Splats& splats, const Weights& weights, std::span<const Eigen::Isometry3f> pose) {
  transformSplats(splats, [&](size_t splat) {
    Eigen::Affine3f blend;
    blend.matrix().setZero();
    for (size_t slot = splat * weights.influences; slot < (splat + 1) * weights.influences; ++slot)
      blend.matrix() += weights.amounts[slot] * pose[weights.joints[slot]].matrix();
    return blend;
  });
}

}  // namespace marrow
