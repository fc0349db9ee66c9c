#pragma once

#include "skeleton/fit.h"
#include "volume/cloud.h"

namespace marrow {

// The coarse network's view of a body. Directions are in voxel space.
struct Orientation {
  Vec3 up;  // not of unit length: the longer, the surer, up to about one
  Vec3 front;
  float humanoid = 0;  // chances, which with that of a creature sum to one
  float object = 0;
};

Task<Orientation> findOrientation(const Cloud& body, Inference& inference);

// Columns left, up and front, in voxel space. Hints are obeyed; where the network is unsure, glTF's axes win;
// and a direction near a model axis or the mirror plane is taken to lie on it.
Eigen::Matrix3f settleBodyFrame(const Solid& solid, const Vec3& up, const Vec3& front, const FitHints& hints);

// The nearest of the six axes that is at right angles to `across`, which may be zero.
Vec3 nearestAxis(const Vec3& direction, const Vec3& across = Vec3::Zero());

}  // namespace marrow
