#pragma once

#include <optional>

#include "anatomy/roles.h"
#include "animation/clip.h"
#include "animation/hull.h"
#include "geometry/frame.h"
#include "pose/limbs.h"

namespace marrow {

struct Leg {
  Side side = Side::Centre;
  int rank = 0;              // of its pair, from the front
  std::vector<int> chain;    // from the hip to the ankle
  std::vector<Vec3> hinges;  // by index in `chain`: the axis about which a positive rotation bends it
  int girdle = -1;           // a short bone above the hip
  bool hasFoot = false;      // or else its ankle is a tip
  int toe = -1;
  std::vector<int> sole;  // the last long bone, and every joint below it
  float length = 0;       // of the chain, straight
  // From the ankle of a flat foot: what the foot rolls on when its toes rise, and when its heel does.
  Vec3 heel = Vec3::Zero();
  Vec3 ball = Vec3::Zero();

  [[nodiscard]] int hip() const { return chain.front(); }
  [[nodiscard]] int ankle() const { return chain.back(); }
};

// A rig normalised for animation. It is in canonical space (+X left, +Y up, +Z front, the floor at zero,
// about one unit across) and in a neutral pose: a T for a humanoid, standing for a quadruped that sits or
// rears, and else the bind pose. So one motion serves every unit, axis convention, bone roll and rest pose.
class Actor {
 public:
  // The body frame's columns are the body's left, up and front. The mesh may be empty.
  Actor(const Skeleton& skeleton, const Eigen::Matrix3f& bodyFrame, std::span<const Vec3> positions = {},
        const Weights& weights = {});
  // Postures point into it.
  Actor(const Actor&) = delete;
  Actor& operator=(const Actor&) = delete;
  ~Actor() = default;

  [[nodiscard]] Posture stand() const { return {rest, bindPose(rest)}; }
  [[nodiscard]] const Vec3& at(int joint) const { return rest[joint].position; }

  // The joint that is one of a humanoid's standard bones, or -1.
  [[nodiscard]] int role(std::string_view bone) const;

  // The limbs of a kind that hang from the trunk or the head.
  [[nodiscard]] std::vector<const LimbChain*> limbs(LimbKind kind) const;

  // A joint and its descendants.
  [[nodiscard]] std::vector<int> below(int joint) const;

  // The mean, or a share of the body where there are no legs.
  [[nodiscard]] float legLength() const;

  // Converts postures of `rest` into a clip for the original rig.
  [[nodiscard]] Clip record(std::span<const Posture> postures) const;

  Frame canonical;
  Skeleton bind;  // in canonical space
  BodyParts parts;
  std::optional<Roles> roles;  // of a humanoid
  Rotations neutral;           // of each joint, from `bind` to `rest`
  Skeleton rest;               // every joint's axes are the identity
  Hull hull;
  std::vector<Leg> legs;

 private:
  void findLegs(const Eigen::Matrix3f& toCanonical);
  void arrangeLegs();
  void standOnFloor(bool isReposed);
};

// One for the left, minus one for the right, and zero for neither.
inline float signOf(Side side) {
  return static_cast<float>(side == Side::Left) - static_cast<float>(side == Side::Right);
}

// The body frame of the model axes nearest to an up and a front.
Eigen::Matrix3f snapBodyFrame(const Vec3& up, const Vec3& front);

}  // namespace marrow
