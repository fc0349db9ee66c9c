#include "pose/joint_limits.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "geometry/shortest_arc.h"
#include "pose/angles.h"

namespace marrow {
namespace {

using Eigen::AngleAxisf;
using Eigen::Quaternionf;

constexpr float kMaxFlex = 155 * kDegree;
constexpr float kMaxFingerFlex = 110 * kDegree;
constexpr float kRoomAroundRest = 20 * kDegree;

// In degrees. They are wider than a person's, as characters are often posed with exaggeration.
struct Range {
  float swing;
  float twist;
  float give = 1;
};

constexpr Range kSpine{40, 35, 0.5f};
constexpr Range kSpineOnLegs{30, 25, 0.05f};  // an animal lowers its head with its neck
constexpr Range kNeck{55, 45};
constexpr Range kHead{55, 60};
constexpr Range kJaw{45, 5};
constexpr Range kCollarbone{35, 15, 0.3f};
constexpr Range kShoulder{130, 110};
constexpr Range kHip{105, 70};
constexpr Range kWrist{85, 100};
constexpr Range kAnkle{75, 45};
constexpr Range kKnuckle{90, 20};
constexpr Range kLink{75, 45};  // of a tail, a wing or a tentacle
constexpr Range kElbow{6, 100};
constexpr Range kKnee{6, 30};
constexpr Range kAnimalHinge{15, 30};

float angleBetween(const Vec3& a, const Vec3& b) {
  return std::atan2(a.cross(b).norm(), a.dot(b));
}

// Round the circle, to whichever end is nearer.
float clampAngle(float angle, float least, float most) {
  const float middle = (least + most) / 2;
  return std::clamp(middle + std::remainder(angle - middle, 2 * JointLimit::kFree), least, most);
}

class LimitFinder {
 public:
  LimitFinder(const Skeleton& skeleton, const BodyParts& parts, const Eigen::Matrix3f& bodyFrame)
      : skeleton_(skeleton), parts_(parts), bodyFrame_(bodyFrame), limits_(skeleton.size()) {}

  JointLimits find() && {
    const Trunk& trunk = parts_.trunk;
    const auto legs = std::ranges::count(parts_.limbs, LimbKind::Leg, &LimbChain::kind);
    std::vector<int> line = trunk.spine;
    line.insert(line.end(), trunk.neck.begin(), trunk.neck.end());
    if (trunk.head >= 0) line.push_back(trunk.head);
    for (size_t index = 0; index < line.size(); ++index) {
      const int joint = line[index];
      const Vec3 along = index + 1 < line.size() ? direction(joint, line[index + 1]) : arriving(joint);
      Range range = joint == trunk.head ? kHead : kNeck;
      if (index < trunk.spine.size()) range = legs > 2 ? kSpineOnLegs : kSpine;
      setBall(joint, along, range);
    }
    for (const int joint : trunk.rear) setBall(joint, arriving(joint), kSpineOnLegs);
    if (trunk.jaw >= 0) setBall(trunk.jaw, leaving(trunk.jaw), kJaw);
    for (const LimbChain& limb : parts_.limbs) {
      for (int index = 0; std::cmp_less(index, limb.joints.size()); ++index) limitInLimb(limb, index);
    }
    return std::move(limits_);
  }

 private:
  [[nodiscard]] Vec3 direction(int from, int to) const {
    return (skeleton_[to].position - skeleton_[from].position).stableNormalized();
  }

  [[nodiscard]] Vec3 arriving(int joint) const {
    return skeleton_[joint].parent < 0 ? Vec3::Zero() : direction(skeleton_[joint].parent, joint);
  }

  // Towards the middle of its children, as a hand's bone runs.
  [[nodiscard]] Vec3 leaving(int joint) const {
    Vec3 sum = Vec3::Zero();
    for (const Joint& child : skeleton_) {
      if (child.parent == joint) sum += child.position - skeleton_[joint].position;
    }
    return sum.isZero(0) ? arriving(joint) : sum.stableNormalized();
  }

  JointLimit& setBall(int joint, const Vec3& along, const Range& range) {
    return limits_[joint] = {along, range.twist * kDegree, range.give, along, range.swing * kDegree};
  }

  [[nodiscard]] Range rangeAt(const LimbChain& limb, int index) const {
    const bool isLeg = limb.kind == LimbKind::Leg;
    if (limb.kind == LimbKind::Finger || limb.kind == LimbKind::Toe)
      return limb.hinges[index].isZero(0) ? kKnuckle : kKnee;
    if (limb.kind > LimbKind::Wing) return kLink;
    if (index < limb.upper) return kCollarbone;
    if (index == limb.upper) return isLeg ? kHip : kShoulder;
    if (limb.hinges[index].isZero(0)) return isLeg ? kAnkle : kWrist;
    if (!parts_.humanoid) return kAnimalHinge;
    return isLeg ? kKnee : kElbow;
  }

  void limitInLimb(const LimbChain& limb, int index) {
    const int joint = limb.joints[index];
    if (!skeleton_[joint].deforms) return;
    const bool isLast = std::cmp_equal(index + 1, limb.joints.size());
    JointLimit& limit = setBall(joint, isLast ? leaving(joint) : direction(joint, limb.joints[index + 1]),
                                rangeAt(limb, index));
    if (!limb.hinges[index].isZero(0)) {
      limit.hinge = limb.hinges[index];
      const Vec3 before = direction(limb.joints[index - 1], joint);
      limit.straight = (before - before.dot(limit.hinge) * limit.hinge).stableNormalized();
      const float rest = limit.flexOf(limit.along);
      limit.minFlex = std::min(0.0f, rest);
      limit.maxFlex = std::max(limb.kind == LimbKind::Finger ? kMaxFingerFlex : kMaxFlex, rest);
    } else if (parts_.humanoid && index == limb.upper && limb.kind <= LimbKind::Arm) {
      // A humanoid's limits are relative to the body frame, whatever pose the mesh is in.
      const float outward = limb.side == Side::Left ? 1 : -1;
      const Vec3 middle =
          limb.kind == LimbKind::Leg ? Vec3(0.3f * outward, -0.7f, 0.8f) : Vec3(outward, 0, 0.6f);
      limit.middle = bodyFrame_ * middle.normalized();
      limit.swing = std::max(limit.swing, angleBetween(limit.middle, limit.along) + kRoomAroundRest);
    }
  }

  const Skeleton& skeleton_;
  const BodyParts& parts_;
  const Eigen::Matrix3f& bodyFrame_;
  JointLimits limits_;
};

}  // namespace

float JointLimit::flexOf(const Vec3& direction) const {
  return std::atan2(hinge.dot(straight.cross(direction)), straight.dot(direction));
}

// The bend is split into where the bone points and a twist about it, and each is clamped alone.
Quaternionf JointLimit::clamp(const Quaternionf& bend) const {
  if (along.isZero(0)) return bend;
  const Vec3 direction = bend * along;
  Quaternionf aim = shortestArc(along, direction);
  Quaternionf allowed = aim;
  if (isHinge()) {
    const auto strayOf = [&](const Vec3& bone) {
      return std::asin(std::clamp(bone.dot(hinge), -1.0f, 1.0f));
    };
    const auto aimAt = [&](float flex, float stray) {
      return Quaternionf(AngleAxisf(flex - flexOf(along), hinge) *
                         AngleAxisf(stray, along.cross(hinge).stableNormalized()));
    };
    const float flex = flexOf(direction);
    const float stray = strayOf(direction) - strayOf(along);
    aim = aimAt(flex, stray);
    allowed = aimAt(clampAngle(flex, minFlex, maxFlex), std::clamp(stray, -swing, swing));
  } else if (angleBetween(middle, direction) > swing) {
    const Vec3 axis = middle.cross(direction);
    allowed = shortestArc(
        along, AngleAxisf(swing, axis.norm() > 1e-6f ? axis.normalized() : middle.unitOrthogonal()) * middle);
  }
  const float angle = twistAbout(aim.conjugate() * bend, along);
  if (std::abs(angle) <= twist && allowed.angularDistance(aim) < 1e-5f) return bend;
  return (allowed * AngleAxisf(std::clamp(angle, -twist, twist), along)).normalized();
}

JointLimits findJointLimits(const Skeleton& skeleton, const BodyParts& parts,
                            const Eigen::Matrix3f& bodyFrame) {
  return LimitFinder(skeleton, parts, bodyFrame).find();
}

JointLimits withoutBounds(JointLimits limits) {
  for (JointLimit& limit : limits) {
    limit.twist = limit.swing = limit.maxFlex = JointLimit::kFree;
    limit.minFlex = -JointLimit::kFree;
  }
  return limits;
}

}  // namespace marrow
