// Other rigs' bone axes follow no convention, so the skeleton is converted to a standard one, with axes
// derived from its joint positions, and that is straightened.
#include "rig/neutral.h"

#include <utility>

#include "anatomy/name_styles.h"
#include "anatomy/standard_bones.h"
#include "geometry/shortest_arc.h"
#include "pose/curves.h"
#include "rig/rest_pose.h"

namespace marrow {
namespace {

using Eigen::Quaternionf;

// Degrees.
constexpr float kClearBend = 30;  // of an elbow or a knee, beyond which it shows its hinge
constexpr float kUpright = 12;    // a trunk that leans less is taken to be upright
constexpr float kSplay = 15;      // of a leg, beyond which its foot is taken to have tilted with it

class Standardiser {
 public:
  Standardiser(const Skeleton& skeleton, const Roles& roles) : skeleton_(skeleton), roles_(roles) {}

  // Every standard bone, in order. One that the skeleton lacks continues its parent.
  [[nodiscard]] Skeleton run() const {
    const bool isStandard = hasStandardAxes(skeleton_, roles_);
    Skeleton standard;
    for (const StandardBone& bone : standardBones()) {
      const auto index = static_cast<int>(standard.size());
      Joint joint{bone.name, bone.parent, middleOf("UpLeg"), trunkFrame(0), !bone.isTip};
      if (bone.parent >= 0) {
        joint.position = bone.name.ends_with("Neck") ? middleOf("Arm") : standard[bone.parent].position;
        joint.rotation =
            standard[bone.parent].rotation * standardFrame(bone.parent).conjugate() * standardFrame(index);
      }
      if (isStandard && roles_[index] >= 0) {
        joint.position = skeleton_[roles_[index]].position;
        joint.rotation = skeleton_[roles_[index]].rotation;
      } else if (bone.parent >= 0) {
        if (roles_[index] >= 0 && !bone.name.ends_with("Neck"))
          joint.position = skeleton_[roles_[index]].position;
        joint.rotation = frameOf(index, joint.rotation);
      }
      standard.push_back(std::move(joint));
    }
    return standard;
  }

 private:
  [[nodiscard]] const Vec3& at(const std::string& name) const {
    return skeleton_[roles_[findStandardBone(name)]].position;
  }

  [[nodiscard]] Vec3 middleOf(const std::string& bone) const {
    return (at("Left" + bone) + at("Right" + bone)) / 2;
  }
  [[nodiscard]] Vec3 trunk() const { return middleOf("Arm") - middleOf("UpLeg"); }

  // `height` runs from 0 at the hips to 1 at the shoulders.
  [[nodiscard]] Quaternionf trunkFrame(float height) const {
    const Vec3 left = (1 - height) * (at("LeftUpLeg") - at("RightUpLeg")).normalized() +
                      height * (at("LeftArm") - at("RightArm")).normalized();
    return boneRotation(trunk(), left.cross(trunk()).normalized());
  }

  // Zero if the skeleton lacks either.
  [[nodiscard]] Vec3 line(int from, int to) const {
    if (roles_[from] < 0 || roles_[to] < 0) return Vec3::Zero();
    return skeleton_[roles_[to]].position - skeleton_[roles_[from]].position;
  }

  // `carried` is the bone's frame if it only followed its parent. In the table, a bone's next follows it.
  [[nodiscard]] Quaternionf frameOf(int bone, const Quaternionf& carried) const {
    const std::string_view name = standardBones()[bone].name;
    if (standardBones()[bone].isTip || name.ends_with("Neck") || name.ends_with("Head")) return carried;
    const auto aimed = [](const Quaternionf& frame, const Vec3& along) {
      return shortestArc(frame * Vec3::UnitY(), along) * frame;
    };
    const Vec3 along = line(bone, bone + 1);
    if (bone <= findStandardBone("Spine2")) {
      const Quaternionf upright = trunkFrame(bone / 3.0f);
      return degreesBetween(trunk(), Vec3::UnitY()) < kUpright ? upright : aimed(upright, along);
    }
    const float side = name.find("Left") == std::string_view::npos ? -1 : 1;
    if (name.ends_with("Hand")) {
      const auto knuckle = [&](int finger) { return bone + 1 + 4 * finger; };
      Vec3 palm = line(bone, knuckle(2));
      if (palm.isZero(0)) palm = line(bone, knuckle(1));
      Vec3 across = line(knuckle(4), knuckle(1));
      if (across.isZero(0)) across = line(knuckle(3), knuckle(1));
      return across.isZero(0) ? aimed(carried, palm)
                              : boneRotation(palm, side * palm.cross(across).normalized());
    }
    const bool isThigh = name.ends_with("UpLeg");
    if (isThigh || name.ends_with("LeftArm") || name.ends_with("RightArm")) {
      const Vec3 lower = line(bone + 1, bone + 2);
      if (const float bend = degreesBetween(along, lower); bend > kClearBend && bend < 170) {
        const Vec3 hinge = along.cross(lower).normalized();
        return boneRotation(along, isThigh ? along.normalized().cross(hinge) : Vec3(side * hinge));
      }
      // A collarbone's slope says nothing of how the arm is rolled.
      return aimed(trunkFrame(isThigh ? 0 : 1) * standardFrame(bone), along);
    }
    return aimed(carried, along);
  }

  const Skeleton& skeleton_;
  const Roles& roles_;
};

// With no sole to go by, a foot is level as it lies, unless its leg is splayed, as in CMU's skeletons.
void carrySplayedFeet(std::vector<Eigen::Isometry3d>& pose) {
  for (const char* name : {"LeftLeg", "RightLeg"}) {
    const int shin = findStandardBone(name);
    const Eigen::AngleAxisd rotation(pose[shin].linear());
    if (std::abs(rotation.axis().z()) > 0.9 && rotation.angle() > toRadians(kSplay))
      std::fill_n(pose.begin() + shin + 1, 3, pose[shin]);
  }
}

// False unless the limb has a person's two long bones.
bool castLimb(const Skeleton& skeleton, const LimbChain& limb, Roles& roles) {
  if (limb.side == Side::Centre || limb.end != limb.upper + 2) return false;
  const bool isLeg = limb.kind == LimbKind::Leg;
  const int first =
      findStandardBone(std::string(limb.side == Side::Left ? "Left" : "Right") + (isLeg ? "UpLeg" : "Arm"));
  if (roles[first] >= 0) return false;
  std::copy_n(limb.joints.begin() + limb.upper, 3, roles.begin() + first);
  if (!isLeg && limb.upper > 0) roles[first - 1] = limb.joints[limb.upper - 1];
  if (const size_t toe = limb.end + 1;
      isLeg && toe < limb.joints.size() && skeleton[limb.joints[toe]].deforms)
    roles[first + 3] = limb.joints[toe];
  return true;
}

}  // namespace

std::optional<Roles> inferRoles(const Skeleton& skeleton, const BodyParts& parts,
                                const Eigen::Matrix3f& bodyFrame) {
  if (parts.humanoid) return findRoles(skeleton);
  Roles roles(standardBones().size(), -1);
  int count = 0;
  Vec3 trunk = Vec3::Zero();
  for (const LimbChain& limb : parts.limbs) {
    if (limb.carrier >= 0 || (limb.kind != LimbKind::Leg && limb.kind != LimbKind::Arm)) continue;
    const bool isLeg = limb.kind == LimbKind::Leg;
    // A bird's leg bends the other way.
    if (!castLimb(skeleton, limb, roles) || (isLeg && limb.hinges[limb.upper + 1].dot(bodyFrame.col(0)) < 0))
      return std::nullopt;
    trunk += (isLeg ? -1 : 1) * skeleton[limb.joints[limb.upper]].position;
    ++count;
  }
  if (count != 4 || degreesBetween(trunk, bodyFrame.col(1)) > 30) return std::nullopt;
  roles[0] = parts.trunk.hips;
  if (!parts.trunk.spine.empty()) roles[findStandardBone("Spine2")] = parts.trunk.spine.back();
  if (parts.trunk.spine.size() > 1) roles[findStandardBone("Spine")] = parts.trunk.spine.front();
  roles[findStandardBone("Head")] = parts.trunk.head;
  return roles;
}

bool hasStandardAxes(const Skeleton& skeleton, const Roles& roles) {
  const auto joint = [&](int bone) -> const Joint& { return skeleton[roles[bone]]; };
  if (roles[0] < 0) return false;
  const Vec3 left =
      joint(findStandardBone("LeftUpLeg")).position - joint(findStandardBone("RightUpLeg")).position;
  float thighs = 0;
  for (const std::string_view name : {"LeftArm", "RightArm", "LeftUpLeg", "RightUpLeg"}) {
    const int bone = findStandardBone(name);
    if (findBoneByName(joint(bone).name) != bone) return false;
    if (degreesBetween(joint(bone).rotation * Vec3::UnitY(),
                       joint(bone + 1).position - joint(bone).position) > 20)
      return false;
    if (name.ends_with("UpLeg")) thighs += left.dot(joint(bone).rotation * Vec3::UnitX());
  }
  return thighs < 0 && degreesBetween(joint(0).rotation * Vec3::UnitX(), left) < 45;
}

Rotations findNeutralPose(const Skeleton& skeleton, const Roles& roles, std::span<const Vec3> positions,
                          const Weights& weights) {
  // A joint with no role goes with the nearest above it that has one, or else with the hips.
  std::vector<uint16_t> boneOf;
  for (int joint = 0; std::cmp_less(joint, skeleton.size()); ++joint) {
    const auto role = std::ranges::find(roles, joint);
    const int above = skeleton[joint].parent < 0 ? 0 : boneOf[skeleton[joint].parent];
    boneOf.push_back(role == roles.end() ? above : role - roles.begin());
  }
  Weights strongest{1, {}, {}};
  for (size_t vertex = 0; vertex < positions.size(); ++vertex)
    strongest.joints.push_back(boneOf[weights.joints[vertex * weights.influences]]);

  FittedSkeleton standard;
  standard.skeleton = Standardiser(skeleton, roles).run();
  std::vector<Eigen::Isometry3d> pose = findRestPose(standard, positions, strongest, Rest::T);
  if (positions.empty()) carrySplayedFeet(pose);
  Rotations rotations;
  for (const int bone : boneOf)
    rotations.push_back(Quaternionf(pose[bone].linear().cast<float>()).normalized());
  return rotations;
}

}  // namespace marrow
