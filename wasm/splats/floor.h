#pragma once

#include <optional>

#include "splats/cluster.h"

namespace marrow {

// The top of the layer of splats that a figure stands on.
struct Floor {
  Vec3 point = Vec3::Zero();
  Vec3 up = Vec3::UnitY();

  [[nodiscard]] float heightOf(const Vec3& other) const { return up.dot(other - point); }
};

struct FigureAndFloor {
  Cluster figure;
  std::optional<Floor> floor;
};

// Finds a capture's figure, and any floor under it, at whatever tilt. A floor is a plane with the figure on
// one side, that shows all around where the two meet. That tells it from a flat back or a pair of wings.
FigureAndFloor findFigureAndFloor(std::span<const Vec3> points);

}  // namespace marrow
