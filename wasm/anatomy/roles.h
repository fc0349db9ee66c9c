#pragma once

#include <optional>

#include "anatomy/hierarchy.h"

namespace marrow {

// For each of `standardBones()`, the joint that plays its part, or -1.
using Roles = std::vector<int>;

// Reads a humanoid's parts from its joints' own roles, then from their names in any common convention, and
// where those fail from its shape. None unless it has both upper and lower arms and legs.
std::optional<Roles> findRoles(const Skeleton& skeleton);

}  // namespace marrow
