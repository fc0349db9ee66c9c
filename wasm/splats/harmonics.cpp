#include "splats/harmonics.h"

#include <numbers>

namespace marrow {
namespace {

using Basis = Eigen::Matrix<float, 15, 1>;

constexpr int kPairs = 13;

// The real spherical harmonics of degrees 1 to 3, with the Condon-Shortley phase.
Basis basisAt(const Vec3& direction) {
  const float x = direction.x();
  const float y = direction.y();
  const float z = direction.z();
  const float across = x * x - y * y;
  const float polar = 5 * z * z;
  Basis basis;
  basis << -0.48860251f * y, 0.48860251f * z, -0.48860251f * x,  //
      1.09254843f * x * y, -1.09254843f * y * z, 0.31539157f * (3 * z * z - 1), -1.09254843f * x * z,
      0.54627422f * across,  //
      -0.59004359f * y * (3 * x * x - y * y), 2.89061144f * x * y * z, -0.45704580f * y * (polar - 1),
      0.37317633f * z * (polar - 3), -0.45704580f * x * (polar - 1), 1.44530572f * z * across,
      -0.59004359f * x * (x * x - 3 * y * y);
  return basis;
}

// Lebedev's rule on a cube's 26 directions integrates a product of two such harmonics exactly. Within one
// degree the product is even, so one of each opposite pair serves.
struct Quadrature {
  std::array<Vec3, kPairs> directions;
  Eigen::Matrix<float, 15, kPairs> weighted;

  Quadrature() {
    constexpr std::array kShares{1.0f / 21, 4.0f / 105, 9.0f / 280};  // of a face, an edge and a corner
    for (int pair = 0; pair < kPairs; ++pair) {
      const Eigen::Vector3i step(pair % 3 - 1, pair / 3 % 3 - 1, pair / 9 - 1);
      directions[pair] = step.cast<float>().normalized();
      weighted.col(pair) =
          8 * std::numbers::pi_v<float> * kShares[step.squaredNorm() - 1] * basisAt(directions[pair]);
    }
  }
};

}  // namespace

HarmonicRotation::HarmonicRotation(const Eigen::Matrix3f& rotation) {
  static const Quadrature rule;
  Eigen::Matrix<float, kPairs, 15> before;
  for (int pair = 0; pair < kPairs; ++pair)
    before.row(pair) = basisAt(rotation.transpose() * rule.directions[pair]);
  mix_.block<3, 3>(0, 0) = rule.weighted.middleRows<3>(0).lazyProduct(before.middleCols<3>(0));
  mix_.block<5, 5>(3, 3) = rule.weighted.middleRows<5>(3).lazyProduct(before.middleCols<5>(3));
  mix_.block<7, 7>(8, 8) = rule.weighted.middleRows<7>(8).lazyProduct(before.middleCols<7>(8));
}

void HarmonicRotation::apply(Splats& splats, size_t splat) const {
  for (size_t degree = 1; harmonicCount(degree) <= splats.harmonics.size(); ++degree) {
    const size_t first = harmonicCount(degree - 1);
    const size_t end = harmonicCount(degree);
    std::array<Vec3, harmonicCount(kMaxDegree)> old;
    for (size_t from = first; from < end; ++from) old[from] = splats.harmonics[from][splat];
    for (size_t to = first; to < end; ++to) {
      Vec3 sum = Vec3::Zero();
      for (size_t from = first; from < end; ++from) sum += mix_(to - 1, from - 1) * old[from];
      splats.harmonics[to][splat] = sum;
    }
  }
}

}  // namespace marrow
