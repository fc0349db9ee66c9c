#pragma once

#include <memory>
#include <vector>

#include "geometry/mesh.h"
#include "skin/weights.h"

namespace marrow {

// A rigid motion: the real quaternion's x, y, z and w, then the dual one's.
using DualQuaternion = Eigen::Matrix<double, 8, 1>;

DualQuaternion toDualQuaternion(const Eigen::Isometry3d& motion);

// A deformation of the whole mesh from its file's pose: skinning, and then a similarity transform.
struct Move {
  std::vector<DualQuaternion> pose;                         // one per joint; empty when nothing bends
  Weights weights;                                          // that index `pose`
  Eigen::Affine3d placement = Eigen::Affine3d::Identity();  // a similarity transform
  std::shared_ptr<const Move> before;  // an earlier move, from whose result this one goes on

  // Dual-quaternion skinning (Kavan et al. 2007), which keeps the volume of a bent or twisted limb.
  [[nodiscard]] Eigen::Affine3d at(size_t vertex) const;

  // Of what is wholly on one joint of `pose`, without any earlier move.
  [[nodiscard]] Eigen::Affine3d ofJoint(size_t joint) const;

  [[nodiscard]] std::vector<Vec3> apply(std::vector<Vec3> positions) const;
};

}  // namespace marrow
