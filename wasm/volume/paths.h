#pragma once

#include <span>

#include "volume/solid.h"

namespace marrow {

// The distance between every two points.
Eigen::MatrixXf straightPaths(std::span<const Vec3> points);

// The same through the solid, for points that are spread over all of it.
Eigen::MatrixXf pathsThrough(const Solid& solid, std::span<const Vec3> points);

}  // namespace marrow
