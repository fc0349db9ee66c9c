#include "pose/hinges.h"

#include <algorithm>

#include "anatomy/joint_names.h"
#include "anatomy/name_styles.h"
#include "geometry/shortest_arc.h"

namespace marrow {
namespace {

// Sines of a bend. Below the first it is noise in the joints' positions; above the second, a real bend.
constexpr float kMinBend = 0.15f;
constexpr float kClearBend = 0.4f;

Vec3 across(const Vec3& vector, const Vec3& along) {
  return (vector - vector.dot(along) * along).stableNormalized();
}

class HingeFinder {
 public:
  HingeFinder(const Skeleton& skeleton, const Eigen::Matrix3f& bodyFrame, const BodyParts& parts,
              const LimbChain& limb)
      : skeleton_(skeleton),
        parts_(parts),
        limb_(limb),
        left_(bodyFrame.col(0)),
        up_(bodyFrame.col(1)),
        front_(bodyFrame.col(2)) {}

  [[nodiscard]] Vec3 axisAt(int index) const {
    const Vec3 before = bone(index - 1);
    const Vec3 after = bone(index);
    if (before.isZero(0) || after.isZero(0)) return Vec3::Zero();
    const Vec3 bend = before.cross(after);
    const Vec3 usual = across(parts_.humanoid ? humanAxis(index, bend) : beastAxis(index), before);
    const Vec3 shown = bend.stableNormalized();
    const float sine = before.dot(after) < 0 && bend.norm() > 0.05f ? 1 : bend.norm();
    const float trust = std::clamp((sine - kMinBend) / (kClearBend - kMinBend), 0.0f, 1.0f);
    if (shown.dot(usual) > -0.5f) return across(usual + trust * (shown - usual), before);
    // A person's knee may be a little overstretched. A quadruped's that leans the other way bends that way.
    return sine > (parts_.humanoid ? kClearBend : kMinBend) ? shown : usual;
  }

  // Only a standard finger says where its palm is.
  [[nodiscard]] Vec3 fingerAxisAt(int index) const {
    const LimbChain& arm = parts_.limbs[limb_.carrier];
    const Joint& elbow = skeleton_[arm.joints[arm.upper + 1]];
    const bool isRolledSo = std::abs(arm.hinges[arm.upper + 1].dot(elbow.rotation * Vec3::UnitZ())) > 0.8f;
    const bool isThumb = readPartName(joint(index).name).isThumb;
    if (isThumb || !isRolledSo || !hasStandardAxes(joint(index), joint(index + 1))) return Vec3::Zero();
    return joint(index).rotation * Vec3::UnitX();
  }

 private:
  [[nodiscard]] const Joint& joint(int index) const { return skeleton_[limb_.joints[index]]; }

  [[nodiscard]] Vec3 bone(int index) const {
    return (joint(index + 1).position - joint(index).position).stableNormalized();
  }

  [[nodiscard]] Vec3 humanAxis(int index, const Vec3& bend) const {
    const Vec3 before = bone(index - 1);
    const float sign = limb_.side == Side::Right ? -1 : 1;
    const bool isLeg = limb_.kind == LimbKind::Leg;
    // As in a T-pose, swung by the shortest way.
    Vec3 usual = isLeg ? Vec3(shortestArc(-up_, before) * left_)
                       : Vec3(shortestArc(sign * left_, before) * (-sign * up_));
    if (isLeg && limb_.end + 1 < std::ssize(limb_.joints)) {
      const Vec3 overToes = bone(limb_.end).cross(bone(limb_.end - 1));
      if (overToes.norm() > 0.5f && overToes.dot(usual) > 0) usual = (usual + overToes).normalized();
    }
    if (!hasStandardAxes(joint(index - 1), joint(index))) return usual;
    Vec3 own = joint(index - 1).rotation * (isLeg ? Vec3(-Vec3::UnitX()) : Vec3(sign * Vec3::UnitZ()));
    // Other rigs borrow the names and roll their bones as they like.
    return own.dot(usual) > 0.6f || own.dot(bend) > std::max(0.02f, 0.8f * bend.norm()) ? own : usual;
  }

  // Joints point forward and back in turn: a hind leg's first is a knee, and a foreleg's an elbow.
  [[nodiscard]] Vec3 beastAxis(int index) const {
    const Vec3 before = bone(index - 1);
    const auto isBehind = [&](const LimbChain& other) {
      return other.kind == LimbKind::Leg && other.side == limb_.side &&
             (joint(0).position - skeleton_[other.joints[0]].position).dot(front_) > 0;
    };
    const bool isFore = limb_.kind != LimbKind::Leg || std::ranges::any_of(parts_.limbs, isBehind);
    Vec3 point = isFore == ((index - limb_.upper) % 2 == 1) ? Vec3(-front_) : front_;
    if (limb_.kind == LimbKind::Leg && std::abs(before.dot(up_)) < 0.5f) point = up_;  // sprawled
    const Vec3 axis = point.cross(before);
    return axis.norm() > 0.1f ? axis : left_;
  }

  const Skeleton& skeleton_;
  const BodyParts& parts_;
  const LimbChain& limb_;
  Vec3 left_;
  Vec3 up_;
  Vec3 front_;
};

}  // namespace

bool hasStandardAxes(const Joint& joint, const Joint& next) {
  return findBoneByName(joint.name) >= 0 &&
         (joint.rotation * Vec3::UnitY()).dot((next.position - joint.position).stableNormalized()) > 0.95f;
}

void findHinges(const Skeleton& skeleton, const Eigen::Matrix3f& bodyFrame, BodyParts& parts) {
  // Arms precede their fingers.
  for (LimbChain& limb : parts.limbs) {
    const HingeFinder finder(skeleton, bodyFrame, parts, limb);
    const bool isFinger = parts.humanoid && limb.kind == LimbKind::Finger && limb.carrier >= 0 &&
                          parts.limbs[limb.carrier].isJointed();
    limb.hinges.assign(limb.joints.size(), Vec3::Zero());
    for (int index = limb.upper + 1; index < limb.end; ++index) {
      if (limb.isJointed()) limb.hinges[index] = finder.axisAt(index);
      if (isFinger) limb.hinges[index] = finder.fingerAxisAt(index);
    }
  }
}

}  // namespace marrow
