#pragma once

#include <map>

#include "anatomy/skeleton.h"

namespace marrow {

// A bone map: joints' names by VRM's names for a humanoid's bones, such as `leftUpperArm`.
using RoleNames = std::map<std::string, std::string>;

// Gives joints these roles, which others lose. Throws INVALID_ARGUMENT for a bone or a joint that there is
// not.
void castRoles(const RoleNames& map, Skeleton& skeleton);

// As `findRoles` reads the skeleton. Empty unless it is a humanoid.
RoleNames nameRoles(const Skeleton& skeleton);

}  // namespace marrow
