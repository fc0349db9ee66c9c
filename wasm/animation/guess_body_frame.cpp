#include "animation/guess_body_frame.h"

#include "anatomy/joint_names.h"
#include "anatomy/roles.h"
#include "anatomy/standard_bones.h"
#include "animation/actor.h"

namespace marrow {
namespace {

// A quadruped may have a person's names, so only legs in line with the trunk overrule +Y.
Vec3 upOf(const Skeleton& skeleton) {
  const std::optional<Roles> roles = findRoles(skeleton);
  if (!roles) return Vec3::UnitY();
  const auto at = [&](const std::string& bone) -> Vec3 {
    return skeleton[(*roles)[findStandardBone("Left" + bone)]].position +
           skeleton[(*roles)[findStandardBone("Right" + bone)]].position;
  };
  const Vec3 trunk = (at("Arm") - at("UpLeg")).stableNormalized();
  return trunk.dot((at("UpLeg") - at("Leg")).stableNormalized()) > 0.8f ? trunk : Vec3::UnitY();
}

}  // namespace

Eigen::Matrix3f guessBodyFrame(const Skeleton& skeleton) {
  const Vec3 up = upOf(skeleton);
  Vec3 left = Vec3::Zero();
  Vec3 ahead = Vec3::Zero();
  for (const Joint& joint : skeleton) {
    const std::string twinName = mirroredName(joint.name);
    const auto twin = std::ranges::find(skeleton, twinName, &Joint::name);
    if (sideInName(joint.name) == Side::Left && twin != skeleton.end())
      left += joint.position - twin->position;
    const Part part = readPartName(joint.name).part;
    if (joint.parent >= 0 && (part == Part::kHead || part == Part::kNeck || part == Part::kTail))
      ahead += (part == Part::kTail ? -1.0f : 1.0f) * (joint.position - skeleton[joint.parent].position);
  }
  const std::optional<Roles> roles = findRoles(skeleton);
  // Its names may have no sides, or the wrong ones.
  const auto at = [&](const char* bone) { return skeleton[roles.value()[findStandardBone(bone)]].position; };
  if (roles) left = at("LeftArm") - at("RightArm") + at("LeftUpLeg") - at("RightUpLeg");
  Eigen::Matrix3f bySides = snapBodyFrame(up, left.isZero(0) ? Vec3::UnitZ() : left.cross(up));
  // Sides and heads are both often misnamed. Where they disagree, glTF's +Z decides.
  const bool liesAlong = ahead.cross(up).norm() > 0.8f * ahead.norm() && !roles;
  const bool isConfirmed = !left.isZero(0) && bySides(2, 2) > 0;
  return liesAlong && !isConfirmed ? snapBodyFrame(up, ahead) : bySides;
}

}  // namespace marrow
