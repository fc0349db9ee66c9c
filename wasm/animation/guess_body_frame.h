#pragma once

#include "anatomy/skeleton.h"

namespace marrow {

// The model axes that are a skeleton's left, up and front, as columns, from its names alone. Where they say
// nothing, glTF's +Y and +Z.
Eigen::Matrix3f guessBodyFrame(const Skeleton& skeleton);

}  // namespace marrow
