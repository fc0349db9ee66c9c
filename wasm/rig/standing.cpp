#include "rig/standing.h"

#include "anatomy/hierarchy.h"
#include "geometry/shortest_arc.h"
#include "pose/curves.h"

namespace marrow {
namespace {

using Eigen::Quaternionf;

constexpr float kLowHips = 0.68f;       // of the shoulders' height. A giraffe's and a gorilla's are higher
constexpr float kUpright = 30;          // degrees from straight down, within which a foreleg is left as it is
constexpr float kSteepestBack = 0.25f;  // the sine of its slope, once it stands
// Degrees forward from straight down, for a leg's first bones and then for the rest.
constexpr std::array kForeLeans{-20.0f, 0.0f, 5.0f};
constexpr std::array kHindLeans{32.0f, -32.0f, 5.0f};

// From front to back.
std::vector<const LimbChain*> legsOf(const BodyParts& parts) {
  std::vector<const LimbChain*> legs;
  for (const LimbChain& limb : parts.limbs) {
    if (limb.kind == LimbKind::Leg && limb.carrier < 0 && limb.isJointed()) legs.push_back(&limb);
  }
  return legs;
}

Vec3 boneAt(const Posture& posture, const LimbChain& limb, size_t index) {
  return posture.at(limb.joints[index + 1]) - posture.at(limb.joints[index]);
}

Vec3 spanOf(const Posture& posture, const LimbChain& leg) {
  return posture.at(leg.joints.back()) - posture.at(leg.joints[leg.upper]);
}

float lowestToe(const Posture& posture, std::span<const LimbChain* const> legs) {
  const auto height = [&](const LimbChain* leg) { return posture.at(leg->joints.back()).y(); };
  return legs.empty() ? 0 : height(std::ranges::min(legs, {}, height));
}

// A foot that lies on the floor stays flat.
void straighten(Posture& posture, const LimbChain& leg, std::span<const float> leans, bool isOnFloor) {
  for (int index = leg.upper; index < leg.end; ++index) {
    const float lean = leans[std::min<size_t>(index - leg.upper, leans.size() - 1)];
    posture.rotate(leg.joints[index],
                   shortestArc(boneAt(posture, leg, index), pitch(-lean) * -Vec3::UnitY()));
  }
  if (isOnFloor) posture.setRotation(leg.joints[leg.end], Quaternionf::Identity());
}

bool standUp(Posture& posture, const BodyParts& parts) {
  const std::vector<const LimbChain*> legs = legsOf(parts);
  if (legs.size() != 4) return false;
  const auto girdle = [&](size_t first) -> Vec3 {
    return (posture.at(legs[first]->joints[legs[first]->upper]) +
            posture.at(legs[first + 1]->joints[legs[first + 1]->upper])) /
           2;
  };
  const float floor = lowestToe(posture, legs);
  if (girdle(2).y() - floor > kLowHips * (girdle(0).y() - floor)) return false;
  const Vec3 back = girdle(0) - girdle(2);

  float rise = 0;  // of the shoulders over the hips
  for (size_t index = 0; index < legs.size(); ++index) {
    const LimbChain& leg = *legs[index];
    const bool isFore = index < 2;
    if (!isFore || degreesBetween(spanOf(posture, leg), -Vec3::UnitY()) > kUpright)
      straighten(posture, leg, isFore ? kForeLeans : kHindLeans, !isFore);
    rise += (isFore ? -0.5f : 0.5f) * spanOf(posture, leg).y();
  }
  const float slope = std::asin(std::clamp(rise / back.norm(), -kSteepestBack, kSteepestBack));
  const float down = (std::atan2(back.y(), back.z()) - slope) / toRadians(1);
  const Posture before = posture;
  posture.rotate(parts.trunk.hips, pitch(down));
  for (const int joint : parts.trunk.neck) posture.setRotation(joint, pitch(down / 2));
  if (parts.trunk.head >= 0) posture.setRotation(parts.trunk.head, Quaternionf::Identity());
  for (const LimbChain* leg : legs)
    posture.setRotation(leg->joints[leg->upper], before.rotation(leg->joints[leg->upper]));
  for (const LimbChain& limb : parts.limbs) {
    if (limb.kind == LimbKind::Tail && limb.carrier < 0) posture.setRotation(limb.joints[0], pitch(down / 4));
  }
  return true;
}

// Each bone takes the mean of its own direction and its twin's image.
void evenOut(Posture& posture, const LimbChain& leg, const LimbChain& twin) {
  for (size_t index = 0; index + 1 < leg.joints.size(); ++index) {
    const Vec3 mirror(-1, 1, 1);
    const Vec3 mean = boneAt(posture, leg, index).normalized() +
                      boneAt(posture, twin, index).normalized().cwiseProduct(mirror);
    posture.rotate(leg.joints[index], shortestArc(boneAt(posture, leg, index), mean));
    posture.rotate(twin.joints[index],
                   shortestArc(boneAt(posture, twin, index), Vec3(mean.cwiseProduct(mirror))));
  }
}

// The neck shares the turn.
void faceForward(Posture& posture, const Trunk& trunk) {
  const Skeleton& skeleton = posture.skeleton();
  const auto snout = std::ranges::find(skeleton, trunk.head, &Joint::parent);
  if (trunk.head < 0 || snout == skeleton.end()) return;
  const Vec3 gaze = posture.at(static_cast<int>(snout - skeleton.begin())) - posture.at(trunk.head);
  const float turn = ease(level(gaze).norm(), 0.2f * gaze.norm(), 0.5f * gaze.norm()) *
                     std::atan2(gaze.x(), std::abs(gaze.z())) / toRadians(1);
  std::vector<int> joints = trunk.neck;
  joints.push_back(trunk.head);
  for (const int joint : joints) posture.rotate(joint, yaw(-turn / static_cast<float>(joints.size())));
}

}  // namespace

std::optional<Rotations> findStandingPose(const Skeleton& skeleton, const BodyParts& parts) {
  Posture posture(skeleton, bindPose(skeleton));
  if (!standUp(posture, parts)) return std::nullopt;
  Rotations rotations;
  for (int joint = 0; joint < std::ssize(skeleton); ++joint) rotations.push_back(posture.rotation(joint));
  return rotations;
}

std::vector<Eigen::Isometry3d> findSquarePose(Skeleton skeleton, const Eigen::Matrix3f& bodyFrame) {
  for (Joint& joint : skeleton) joint.position = bodyFrame.transpose() * joint.position;
  const BodyParts parts = findBodyParts(skeleton, Eigen::Matrix3f::Identity());
  const std::vector<const LimbChain*> legs = legsOf(parts);
  Posture posture(skeleton, bindPose(skeleton));
  const float floor = lowestToe(posture, legs);
  standUp(posture, parts);
  for (const LimbChain* leg : legs) {
    if (leg->side == Side::Left && leg->twin >= 0 &&
        parts.limbs[leg->twin].joints.size() == leg->joints.size())
      evenOut(posture, *leg, parts.limbs[leg->twin]);
  }
  faceForward(posture, parts.trunk);
  const Eigen::Translation3f lift(0, floor - lowestToe(posture, legs), 0);
  const Eigen::Isometry3f toModel(Quaternionf(bodyFrame).normalized());
  std::vector<Eigen::Isometry3d> motions;
  for (int joint = 0; joint < std::ssize(skeleton); ++joint) {
    const Eigen::Isometry3f own = lift * Eigen::Translation3f(posture.at(joint)) * posture.rotation(joint) *
                                  Eigen::Translation3f(-skeleton[joint].position);
    const bool stays = !carries(skeleton, 0, joint);  // as scenery does
    motions.push_back(stays ? Eigen::Isometry3d::Identity()
                            : (toModel * own * toModel.inverse()).cast<double>());
  }
  return motions;
}

}  // namespace marrow
