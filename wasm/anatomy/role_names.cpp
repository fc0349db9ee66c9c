#include "anatomy/role_names.h"

#include "anatomy/name_styles.h"
#include "anatomy/roles.h"
#include "anatomy/standard_bones.h"
#include "geometry/error.h"

namespace marrow {

void castRoles(const RoleNames& map, Skeleton& skeleton) {
  for (const auto& [bone, name] : map) {
    const int role = findBoneInAnyStyle(bone);
    const auto joint = std::ranges::find(skeleton, name, &Joint::name);
    if (role < 0)
      throw Error(
          "INVALID_ARGUMENT",
          "The bone map's \"" + bone + "\" is no bone of a humanoid. Use VRM's names, such as leftUpperArm.");
    if (joint == skeleton.end())
      throw Error("INVALID_ARGUMENT", "The bone map's \"" + name + "\" is no joint of this skeleton.");
    for (Joint& other : skeleton) other.role = other.role == role ? -1 : other.role;
    joint->role = role;
  }
}

RoleNames nameRoles(const Skeleton& skeleton) {
  const Roles roles = findRoles(skeleton).value_or(Roles());
  RoleNames map;
  for (int bone = 0; bone < std::ssize(roles); ++bone) {
    if (roles[bone] >= 0 && !standardBones()[bone].isTip)
      map[boneName(bone, NameStyle::Vrm)] = skeleton[roles[bone]].name;
  }
  return map;
}

}  // namespace marrow
