#pragma once

#include <optional>

#include "geometry/mesh.h"

namespace marrow {

using Plane = Eigen::Hyperplane<float, 3>;

// The plane that best reflects a surface of unit size onto itself, if most of it matches.
// A held prop or a curled tail does not hide the plane.
std::optional<Plane> findMirrorPlane(const Mesh& mesh);

}  // namespace marrow
