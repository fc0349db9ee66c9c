#include "rig/conventions.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "anatomy/joint_names.h"
#include "anatomy/standard_bones.h"
#include "geometry/shortest_arc.h"
#include "pose/twist.h"
#include "rig/neutral.h"
#include "rig/rest_pose.h"

namespace marrow {
namespace {

using Eigen::Quaternionf;

// The cosine of the most that a foot may be tilted and still count as flat on the floor.
constexpr float kFlatFoot = 0.77f;

// The mannequin's other joints, by a part of their names.
constexpr std::array kMannequinOnly{"_metacarpal_", "_twist_0", "neck_02", "spine_01", "spine_03"};
// Mixamo's three spine bones lie at about the heights of these.
constexpr std::array<std::pair<const char*, const char*>, 3> kSpine{
    {{"Spine", "spine_02"}, {"Spine1", "spine_04"}, {"Spine2", "spine_05"}}};

int indexOf(const Skeleton& skeleton, std::string_view name) {
  const auto found = std::ranges::find(skeleton, name, &Joint::name);
  return found == skeleton.end() ? -1 : static_cast<int>(found - skeleton.begin());
}

bool mentions(std::string_view name, std::string_view part) {
  return name.find(part) != std::string_view::npos;
}

bool isOfFoot(std::string_view name) {
  return name.ends_with("Foot") || name.ends_with("ToeBase");
}

// Directions are those of the left side in a T-pose, with +X left, +Y up and +Z front.
struct BoneDirections {
  Vec3 along;
  Vec3 flexion;  // where the bone's far end goes as its joint bends
};

BoneDirections directionsOf(const StandardBone& left) {
  const std::string_view name = left.name;
  const Vec3 up = Vec3::UnitY();
  const Vec3 front = Vec3::UnitZ();
  if (name.ends_with("Foot")) return {front, up};
  if (name.ends_with("ToeBase")) return {front, -up};
  if (name.ends_with("Shoulder")) return {left.along, up};
  if (mentions(name, "Thumb")) return {left.along, {1, -1, -2}};
  if (name.ends_with("LeftLeg")) return {left.along, -front};
  return {left.along, mentions(name, "Hand") || name.ends_with("LeftArm") ? Vec3(-up) : front};
}

// Godot: +Y runs along a bone, and a positive rotation about +X bends it.
Eigen::Matrix3f godotAxes(const StandardBone& left) {
  const BoneDirections directions = directionsOf(left);
  return boneRotation(directions.along, directions.flexion).toRotationMatrix();
}

// Unreal: X runs along a bone, and it bends about Z. The left leg's X points back up it.
Eigen::Matrix3f unrealAxes(const StandardBone& left) {
  const std::string_view name = left.name;
  const BoneDirections directions = directionsOf(left);
  const bool isUpward = name.ends_with("Leg") || name.ends_with("Foot");
  Vec3 y = mentions(name, "Hand") ? directions.flexion : Vec3(-Vec3::UnitZ());
  if (name.ends_with("ToeBase")) y = Vec3::UnitY();
  const Eigen::Matrix3f plain =
      boneRotation(isUpward ? Vec3::UnitY() : directions.along, y).toRotationMatrix();
  Eigen::Matrix3f axes;
  axes << plain.col(1), plain.col(2), plain.col(0);
  return axes;
}

// A standard bone's axes in a T-pose. On the right, Godot mirrors Y and Z; Unreal mirrors and reverses all
// three.
Quaternionf frameOf(int bone, NameStyle style) {
  const StandardBone& own = standardBones()[bone];
  const bool isRight = mentions(own.name, "Right");
  const StandardBone& left = isRight ? standardBones()[own.twin] : own;
  const bool isUnreal = style == NameStyle::Unreal;
  Eigen::Matrix3f axes = isUnreal ? unrealAxes(left) : godotAxes(left);
  if (isRight)
    axes = Vec3(-1, 1, 1).asDiagonal() * axes * (isUnreal ? Vec3(-1, -1, -1) : Vec3(-1, 1, 1)).asDiagonal();
  return Quaternionf(axes).normalized();
}

// The standard bone whose axes a joint has, or -1. The names must be Mixamo's.
int axesOwner(const Joint& joint) {
  const int bone = std::max(findStandardBone(joint.name), findTwistByName(joint.name));
  return bone >= 0 && standardBones()[bone].isTip ? standardBones()[bone].parent : bone;
}

// Both engines have a foot's axes level, whatever the pitch from its ankle to its toes.
void rotateAxes(Skeleton& skeleton, NameStyle style, const Quaternionf& bodyFrame) {
  for (Joint& joint : skeleton) {
    const int bone = axesOwner(joint);
    if (bone < 0) continue;
    Quaternionf rotation = joint.rotation * standardFrame(bone).conjugate();
    const Vec3 sole = rotation * Vec3::UnitY();
    if (const Vec3 up = bodyFrame * Vec3::UnitY();
        isOfFoot(standardBones()[bone].name) && sole.dot(up) > kFlatFoot)
      rotation = shortestArc(sole, up) * rotation;
    joint.rotation = (rotation * frameOf(bone, style)).normalized();
  }
}

void rotateAxesBack(Skeleton& skeleton, NameStyle style) {
  for (Joint& joint : skeleton) {
    const int bone = axesOwner(joint);
    if (bone < 0) continue;
    joint.rotation = joint.rotation * frameOf(bone, style).conjugate() * standardFrame(bone);
    if (joint.parent < 0 || !isOfFoot(skeleton[joint.parent].name) || findStandardBone(joint.name) < 0)
      continue;
    Joint& foot = skeleton[joint.parent];
    if (joint.position != foot.position)
      foot.rotation = boneRotation(joint.position - foot.position, foot.rotation * Vec3::UnitZ());
  }
}

class Mannequin {
 public:
  explicit Mannequin(Skeleton& skeleton) : skeleton_(skeleton) {}

  // Returns how the new bones of the trunk take their weights.
  std::vector<Share> addBones() && {
    // From the top down, so that no name is in use twice.
    for (size_t index = kSpine.size(); index-- > 0;)
      skeleton_[find(boneName(findStandardBone(kSpine[index].first), NameStyle::Unreal))].name =
          kSpine[index].second;
    std::vector<Share> shares;
    for (const auto& [name, child] :
         {std::pair("spine_01", "spine_02"), {"spine_03", "spine_04"}, {"neck_02", "head"}}) {
      const Vec3 from = skeleton_[skeleton_[find(child)].parent].position;
      const Vec3 span = skeleton_[find(child)].position - from;
      const int added = insertAbove(find(child), name, 0.5f);
      shares.push_back({added, from + 0.1f * span, 0.8f * span});
    }
    for (const std::string side : {"_l", "_r"}) {
      for (const std::string finger : {"index", "middle", "ring", "pinky"}) addMetacarpal(finger, side);
      addTwists("upperarm", "lowerarm", side, true);
      addTwists("lowerarm", "hand", side, false);
      addTwists("thigh", "calf", side, true);
      addTwists("calf", "foot", side, false);
    }
    const int feet = addCopy("ik_foot_root", 0, 0);
    for (const std::string foot : {"foot_l", "foot_r"}) addCopy("ik_" + foot, feet, find(foot));
    const int gun = addCopy("ik_hand_gun", addCopy("ik_hand_root", 0, 0), find("hand_r"));
    for (const std::string hand : {"hand_l", "hand_r"}) addCopy("ik_" + hand, gun, find(hand));
    for (const char* name : {"interaction", "center_of_mass"}) addCopy(name, 0, 0);
    return shares;
  }

 private:
  [[nodiscard]] int find(std::string_view name) const { return indexOf(skeleton_, name); }

  // It holds no weights.
  int addCopy(const std::string& name, int parent, int model) {
    skeleton_.push_back({name, parent, skeleton_[model].position, skeleton_[model].rotation, false});
    return static_cast<int>(skeleton_.size()) - 1;
  }

  int insertAbove(int child, const std::string& name, float share) {
    const int parent = skeleton_[child].parent;
    const int added = skeleton_[child].parent = addCopy(name, parent, parent);
    skeleton_[added].position += share * (skeleton_[child].position - skeleton_[parent].position);
    skeleton_[added].deforms = true;
    return added;
  }

  void addMetacarpal(const std::string& finger, const std::string& side) {
    const int knuckle = find(finger + "_01" + side);
    if (knuckle < 0) return;
    Joint& bone = skeleton_[insertAbove(knuckle, finger + "_metacarpal" + side, 0.35f)];
    const Vec3 along = (side == "_l" ? 1 : -1) * (skeleton_[knuckle].position - bone.position);
    if (!along.isZero(0)) bone.rotation = shortestArc(bone.rotation * Vec3::UnitX(), along) * bone.rotation;
  }

  // They lie at the thirds of the limb, and are numbered from the end that twists.
  void addTwists(const std::string& limbName, const std::string& nextName, const std::string& side,
                 bool isUpper) {
    const int limb = find(limbName + side);
    const Vec3 span = skeleton_[find(nextName + side)].position - skeleton_[limb].position;
    for (const int number : {1, 2}) {
      const std::string name =
          std::string(limbName).append("_twist_0").append(std::to_string(number)).append(side);
      const int twist = find(name) < 0 ? addCopy(name, limb, limb) : find(name);
      skeleton_[twist].position = skeleton_[limb].position + span * (isUpper ? number : 3 - number) / 3;
    }
  }

  Skeleton& skeleton_;
};

}  // namespace

EditableRig::EditableRig(Skeleton joints, Weights skin)
    : skeleton(std::move(joints)), weights(std::move(skin)), sources(skeleton.size()) {
  std::iota(sources.begin(), sources.end(), 0);
}

void EditableRig::tidy(const std::vector<bool>& dropped) {
  sources.resize(skeleton.size(), -1);
  Skeleton ordered;
  std::vector<int> origins;
  std::vector<int> newIndices(skeleton.size());  // a dropped joint has its parent's
  const auto visit = [&](const auto& self, int parent, int index) -> void {
    for (int joint = 0; std::cmp_less(joint, skeleton.size()); ++joint) {
      if (skeleton[joint].parent != parent) continue;
      const bool stays = dropped.empty() || !dropped[joint];
      newIndices[joint] = stays ? static_cast<int>(ordered.size()) : index;
      if (stays) ordered.emplace_back(skeleton[joint]).parent = index;
      if (stays) origins.push_back(sources[joint]);
      self(self, joint, newIndices[joint]);
    }
  };
  visit(visit, -1, -1);
  skeleton = std::move(ordered);
  sources = std::move(origins);
  for (size_t slot = 0; slot < weights.joints.size(); ++slot) {
    if (weights.amounts[slot] > 0) weights.joints[slot] = std::max(newIndices[weights.joints[slot]], 0);
  }
  if (!dropped.empty()) mergeRepeats(weights);
}

void setGodotAxes(Skeleton& skeleton, const Quaternionf& bodyFrame) {
  rotateAxes(skeleton, NameStyle::Godot, bodyFrame);
}

void makeMannequin(EditableRig& rig, std::span<const Vec3> positions, const Quaternionf& bodyFrame) {
  rotateAxes(rig.skeleton, NameStyle::Unreal, bodyFrame);
  restyleNames(rig.skeleton, NameStyle::Unreal);
  shareAlong(rig.skeleton, Mannequin(rig.skeleton).addBones(), positions, rig.weights);
  rig.tidy();
}

bool isRootMarker(std::string_view name) {
  return name.starts_with("ik_") || name == "interaction" || name == "center_of_mass";
}

int findIkLeader(const Skeleton& skeleton, int joint) {
  const std::string& name = skeleton[joint].name;
  if (name == "ik_hand_gun") return indexOf(skeleton, "hand_r");
  const bool follows = name.starts_with("ik_") && (name.ends_with("_l") || name.ends_with("_r"));
  return follows ? indexOf(skeleton, name.substr(3)) : -1;
}

bool hasStandardBones(const Skeleton& skeleton) {
  const auto jointOf = [&](int bone) { return indexOf(skeleton, standardBones()[bone].name); };
  for (int bone = 1; std::cmp_less(bone, standardBones().size()); ++bone) {
    const StandardBone& own = standardBones()[bone];
    const bool mayLack = own.isTip || (mentions(own.name, "Hand") && !own.name.ends_with("Hand"));
    if (jointOf(bone) < 0 ? !mayLack : !carries(skeleton, jointOf(own.parent), jointOf(bone))) return false;
  }
  return jointOf(0) == 0;
}

std::optional<NameStyle> makeStandard(EditableRig& rig) {
  const int forearm = findStandardBone("LeftForeArm");
  const std::span styles(kNameStyles);
  const auto style = std::ranges::find_if(
      styles, [&](NameStyle each) { return indexOf(rig.skeleton, boneName(forearm, each)) >= 0; });
  if (style == styles.end()) return std::nullopt;
  EditableRig plain = rig;
  const bool isMannequin = *style == NameStyle::Unreal && indexOf(rig.skeleton, kSpine.back().second) >= 0;
  std::vector<bool> dropped;
  for (Joint& joint : plain.skeleton) {
    const auto isNamed = [&](const char* part) { return mentions(joint.name, part); };
    const bool isFloorRoot = joint.parent < 0 && isFloorRootName(joint.name);
    dropped.push_back(
        isFloorRoot || findTwistByName(joint.name) >= 0 ||
        (isMannequin && (isRootMarker(joint.name) || std::ranges::any_of(kMannequinOnly, isNamed))));
    for (const auto& [standard, own] : kSpine) {
      if (isMannequin && joint.name == own) joint.name = standardBones()[findStandardBone(standard)].name;
    }
  }
  plain.tidy(dropped);
  restyleNames(plain.skeleton, NameStyle::Mixamo);
  if (!hasStandardBones(plain.skeleton)) return std::nullopt;
  if (isMannequin || *style == NameStyle::Godot) rotateAxesBack(plain.skeleton, *style);
  const std::optional<Roles> roles = findRoles(plain.skeleton);
  if (!roles || !hasStandardAxes(plain.skeleton, *roles)) return std::nullopt;
  rig = std::move(plain);
  return *style;
}

}  // namespace marrow
