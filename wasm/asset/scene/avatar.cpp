#include "asset/scene/avatar.h"

#include "anatomy/name_styles.h"

namespace marrow {

std::optional<Vec3> avatarFront(const Json& json) {
  const Json& extensions = member(json, "extensions");
  if (extensions.contains("VRMC_vrm")) return Vec3::UnitZ();
  return extensions.contains("VRM") ? std::optional<Vec3>(-Vec3::UnitZ()) : std::nullopt;
}

std::map<int, int> avatarRoles(const Json& json) {
  std::map<int, int> roles;
  const auto cast = [&](const std::string& name, const Json& entry) {
    const int bone = findBoneByName(name);
    if (bone >= 0 && member(entry, "node").is_number_unsigned()) roles[entry["node"].get<int>()] = bone;
  };
  const auto humanoid = [&](const char* extension) -> const Json& {
    return member(member(member(json, "extensions"), extension), "humanoid");
  };
  for (const auto& [name, entry] : member(humanoid("VRMC_vrm"), "humanBones").items()) cast(name, entry);
  for (const Json& entry : items(humanoid("VRM"), "humanBones")) {
    if (!member(entry, "bone").is_string()) continue;
    // Version 0.x names the thumb's first two bones as it does a finger's.
    std::string name = entry["bone"];
    const std::string thumb = name.substr(0, name.find("Thumb")) + "Thumb";
    if (name == thumb + "Proximal") name = thumb + "Metacarpal";
    if (name == thumb + "Intermediate") name = thumb + "Proximal";
    cast(name, entry);
  }
  return roles;
}

}  // namespace marrow
