#pragma once

#include <optional>
#include <vector>

#include "geometry/mesh.h"

// Which way a body stands, from the surface network's scores and the habits of files. In model space.
namespace marrow {

// Log-odds of a unit direction, up to a constant: a Fisher-Bingham distribution (Kent 1982).
struct DirectionScore {
  Vec3 linear = Vec3::Zero();
  Eigen::Matrix3f quadratic = Eigen::Matrix3f::Zero();

  float operator()(const Vec3& direction) const { return direction.dot(linear + quadratic * direction); }
};

// Axes that the user or the file gave.
struct KnownAxes {
  std::optional<Vec3> up;
  std::optional<Vec3> front;
};

struct Orientation {
  Eigen::Matrix3f frame;  // columns: left, up and front
  float chance = 1;
};

// The likely orientations, best first and far apart. Known axes are obeyed. Otherwise the model's axes are
// favoured, and glTF's and Blender's conventions above all.
std::vector<Orientation> rankOrientations(const DirectionScore& up, const DirectionScore& front,
                                          const KnownAxes& known);

// The cosine of the larger of the angles between two frames' ups and between their fronts.
float agreement(const Eigen::Matrix3f& a, const Eigen::Matrix3f& b);

// The nearest of the six axes that is at right angles to `across`, which may be zero.
Vec3 nearestAxis(const Vec3& direction, const Vec3& across = Vec3::Zero());

}  // namespace marrow
