#include "video/motion_priors.h"

#include "solver/losses.h"

namespace marrow {
namespace {

// Lengths are shares of the body's size.
constexpr float kSoleHeight = 0.025f;
constexpr float kSlip = 0.006f;
constexpr size_t kStride = 8;           // among the samples
constexpr float kWander = 0.01f;        // across the view, beyond which the body is free to move along it
constexpr float kStillWeight = 0.004f;  // weights are on squared pixels
constexpr float kFloorWeight = 0.05f;
constexpr float kFeetWeight = 3;
constexpr float kRestStiffness = 30;  // stiffnesses are on squared radians, or body sizes
constexpr float kSteadyStiffness = 100;
constexpr float kLimitStiffness = 3000;
constexpr float kHomeStiffness = 1e5f;
constexpr float kMomentum = 0.5f;  // of the last step

}  // namespace

MotionPriors::MotionPriors(const Visibility& visibility, const Terms& terms)
    : proxyRig_(visibility.proxyRig),
      camera_(visibility.camera()),
      terms_(terms),
      last_(bindPose(proxyRig_.skeleton)),
      expected_(last_),
      lastPosed_(visibility.posed) {
  const BodyParts parts = findBodyParts(proxyRig_.canonicalSkeleton, Eigen::Matrix3f::Identity());
  const JointLimits all = findJointLimits(proxyRig_.canonicalSkeleton, parts, Eigen::Matrix3f::Identity());
  for (const int source : proxyRig_.sources) limits_.push_back(all[source]);
  if (terms.has(Term::Feet)) findFeet(parts);
}

void MotionPriors::findFeet(const BodyParts& parts) {
  std::vector<bool> isLeg(proxyRig_.canonicalSkeleton.size());
  for (const LimbChain& limb : parts.limbs) {
    for (const int joint : limb.joints)
      isLeg[joint] = limb.kind == LimbKind::Leg || limb.kind == LimbKind::Toe;
  }
  for (const Vec3& position : proxyRig_.mesh.positions) floor_ = std::min(floor_, position.y());
  for (size_t point = proxyRig_.firstSample(); point < proxyRig_.firstJoint(); ++point) {
    const SkinnedPoint& sample = proxyRig_.points[point];
    if (isLeg[proxyRig_.sources[sample.owner()]] && sample.rest.y() < floor_ + kSoleHeight)
      footholds_.push_back({point, sample.rest});
  }
}

void MotionPriors::addToSkin(std::span<const Vec3> posed, std::span<Loss> losses) const {
  const float pixels = camera_.scale * camera_.scale;
  for (size_t point = proxyRig_.firstSample(); point < proxyRig_.firstJoint(); point += kStride) {
    // A point that hardly moves in the image is assumed not to move in depth either.
    const float across = (camera_.axes * (posed[point] - lastPosed_[point])).head<2>().squaredNorm() * pixels;
    if (terms_.has(Term::Smoothness)) {
      losses[point].add(
          heightLoss(posed[point], camera_.toward(), camera_.toward().dot(lastPosed_[point]), 1),
          kStillWeight * pixels / (1 + across));
    }
    if (!footholds_.empty() && posed[point].y() < floor_ - kSoleHeight)
      losses[point].add(heightLoss(posed[point], Vec3::UnitY(), floor_ - kSoleHeight, kSlip),
                        kFloorWeight * pixels);
  }
  // The robust loss releases a foot that moves in the video.
  for (const auto& [point, position] : footholds_) {
    if (position.y() < floor_ + kSoleHeight)
      losses[point].add(pointLoss(posed[point], position, Eigen::Matrix3f::Identity(), kSlip / 2),
                        kFeetWeight * pixels / static_cast<float>(footholds_.size()));
  }
}

void MotionPriors::addToJoints(const Pose& pose, Quadratic& quadratic) const {
  const Eigen::VectorXf onward = stepBetween(pose, expected_);
  const Eigen::Index count = std::ssize(pose.rotations);
  for (Eigen::Index joint = 0; joint < count; ++joint) {
    const Eigen::Quaternionf& rotation = pose.rotations[joint];
    const bool isRoot = proxyRig_.skeleton[joint].parent < 0;
    quadratic.addSpring(joint, -vectorOf(rotation), isRoot ? 1 : kRestStiffness);
    if (terms_.has(Term::Smoothness))
      quadratic.addSpring(joint, onward.segment<3>(3 * joint), kSteadyStiffness);
    const Vec3 back = vectorOf(limits_[joint].clamp(rotation) * rotation.conjugate());
    if (terms_.has(Term::Limits) && back.norm() > 1e-3f)
      quadratic.addSpring(joint, back, kLimitStiffness * back.normalized() * back.normalized().transpose());
  }
  quadratic.addSpring(count, onward.tail<3>(), kSteadyStiffness);
  // The root's depth is observed only through apparent size, so it needs a prior.
  const Vec3 toward = camera_.toward();
  const float across = (camera_.axes * pose.offset).head<2>().squaredNorm() / (kWander * kWander);
  quadratic.addSpring(count, -pose.offset, kHomeStiffness / (1 + across) * toward * toward.transpose());
}

void MotionPriors::advance(const Pose& pose, std::span<const Vec3> posed) {
  expected_ = stepped(pose, kMomentum * stepBetween(last_, pose));
  last_ = pose;
  lastPosed_.assign(posed.begin(), posed.end());
  for (auto& [point, position] : footholds_) {
    if ((posed[point] - position).norm() > kSlip) position = posed[point];
  }
}

}  // namespace marrow
