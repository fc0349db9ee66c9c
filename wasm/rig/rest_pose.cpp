// A bone's direction is partly pose and partly the body's build, and only the pose must be removed. So each
// bone keeps a small deviation from the standard frame, and loses a large one altogether.
#include "rig/rest_pose.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "anatomy/standard_bones.h"
#include "pose/angles.h"
#include "skeleton/scenery.h"

namespace marrow {
namespace {

using Eigen::AngleAxisf;
using Eigen::Quaternionf;

constexpr float kArmDrop = 45 * kDegree;  // in an A-pose
constexpr float kStoop = 20 * kDegree;
constexpr float kToeOut = 25 * kDegree;
constexpr float kStandingShin = 20 * kDegree;  // the most that the shin of a planted foot turns
constexpr float kNowhere = std::numeric_limits<float>::infinity();

// Degrees of deviation that are kept, about a bone's X (flexion), Y (twist) and Z (sideways).
Vec3 slackOf(std::string_view name) {
  if (name.ends_with("Thumb1")) return {40, 180, 40};
  if (name.ends_with("Thumb2") || name.ends_with("Thumb3")) return {20, 180, 20};
  if (name.ends_with("Hand")) return {6, 15, 10};
  if (name.find("Hand") != std::string_view::npos) return {7, 180, name.ends_with('1') ? 25.0f : 10.0f};
  if (name.ends_with("Arm")) return {4, 12, 5};
  if (name.ends_with("UpLeg")) return {6, 15, 7};
  if (name.ends_with("Leg")) return {8, 15, 7};
  if (name.ends_with("ToeBase")) return {20, 180, 25};
  if (name.ends_with("Neck")) return {28, 4, 4};
  if (name.ends_with("Head")) return {14, 4, 4};
  return {13, 4, 3};
}

// Keeps an angle within the slack whole, and fades to zero at twice the slack.
float kept(float angle, float slack) {
  return std::copysign(std::clamp(2 * slack - std::abs(angle), 0.0f, std::abs(angle)), angle);
}

// A rotation is a twist about Y and then a swing, whose axis times angle is in X and Z.
Vec3 toAngles(Quaternionf rotation) {
  if (rotation.w() < 0) rotation.coeffs() *= -1;
  const float twist = 2 * std::atan2(rotation.y(), rotation.w());
  const AngleAxisf swing(rotation * AngleAxisf(-twist, Vec3::UnitY()));
  return {swing.angle() * swing.axis().x(), twist, swing.angle() * swing.axis().z()};
}

Quaternionf toTurn(const Vec3& angles) {
  const Vec3 swing(angles.x(), 0, angles.z());
  return AngleAxisf(swing.norm(), swing.normalized()) * AngleAxisf(angles.y(), Vec3::UnitY());
}

Quaternionf straighten(const Quaternionf& frame, const Quaternionf& standard, const Vec3& slack) {
  const Vec3 angles = toAngles(standard.conjugate() * frame);
  return standard * toTurn(angles.binaryExpr(slack * kDegree, &kept));
}

// Of a rotation about the vertical.
float headingOf(const Quaternionf& rotation) {
  const Vec3 left = rotation * Vec3::UnitX();
  return std::atan2(-left.z(), left.x());
}

// The tilt at which a foot would lie if it were set down: where its middle is lowest above its sole.
// Among equals, as for a ball, it is the smallest. The points are about their middle, within one of it.
Quaternionf settle(std::span<const Vec3> points) {
  constexpr float costOfTilt = 0.08f * kDegree;
  Quaternionf best = Quaternionf::Identity();
  float least = kNowhere;
  for (int pitch = -30; pitch <= 36; ++pitch) {
    for (int roll = -16; roll <= 16; roll += 2) {
      const Vec3 degrees(pitch, 0, roll);
      const Quaternionf tilt = toTurn(degrees * kDegree);
      const Vec3 down = tilt.conjugate() * -Vec3::UnitY();
      float height = 0;
      for (const Vec3& point : points) height = std::max(height, point.dot(down));
      if (const float cost = height + costOfTilt * degrees.norm(); cost < least) {
        least = cost;
        best = tilt;
      }
    }
  }
  return best;
}

// Works in the body frame: +Y up and +Z front, with the hips at the origin.
class Straightener {
 public:
  Straightener(const FittedSkeleton& fit, std::span<const Vec3> positions, const Weights& weights)
      : joints_(fit.skeleton), held_(joints_.size()), jointOf_(standardBones().size(), -1) {
    const Frame bodyFrame{joints_[0].position, fit.bodyFrame};
    for (int index = 0; std::cmp_less(index, joints_.size()); ++index) {
      Joint& joint = joints_[index];
      joint.position = bodyFrame.enter(joint.position);
      joint.rotation = Quaternionf(fit.bodyFrame).conjugate() * joint.rotation;
      if (const int bone = findStandardBone(joint.name); bone >= 0) jointOf_[bone] = index;
    }
    for (size_t vertex = 0; vertex < positions.size(); ++vertex)
      held_[weights.joints[vertex * weights.influences]].push_back(bodyFrame.enter(positions[vertex]));
  }

  std::vector<Eigen::Isometry3f> run(Rest rest) && {
    for (int index = 0; std::cmp_less(index, joints_.size()); ++index) {
      const Joint& joint = joints_[index];
      const Eigen::Isometry3f above = joint.parent < 0 ? Eigen::Isometry3f::Identity() : pose_[joint.parent];
      const Quaternionf frame = restFrame(index, Quaternionf(above.linear()) * joint.rotation, rest);
      pose_.push_back(Eigen::Translation3f(above * joint.position) *
                      (frame * joint.rotation.conjugate()).normalized() *
                      Eigen::Translation3f(-joint.position));
    }
    float before = kNowhere;
    float after = kNowhere;
    for (const char* name : {"LeftLeg", "RightLeg"}) {
      before = std::min(before, lowest(indexOf(name), false));
      after = std::min(after, lowest(indexOf(name), true));
    }
    if (before < kNowhere) {
      for (Eigen::Isometry3f& motion : pose_) motion.pretranslate(Vec3(0, before - after, 0));
    }
    if (const int scenery = findScenery(joints_); scenery >= 0) pose_[scenery].setIdentity();
    return std::move(pose_);
  }

 private:
  [[nodiscard]] int indexOf(std::string_view name) const { return jointOf_[findStandardBone(name)]; }
  [[nodiscard]] const Joint& named(std::string_view name) const { return joints_.at(indexOf(name)); }

  // Of the vertices on a joint and on the standard ones beyond it.
  [[nodiscard]] float lowest(int top, bool posed) const {
    float level = kNowhere;
    for (const Vec3& point : held_[top]) level = std::min(level, (posed ? pose_[top] * point : point).y());
    for (const int joint : jointOf_) {
      if (joint >= 0 && joints_[joint].parent == top) level = std::min(level, lowest(joint, posed));
    }
    return level;
  }

  // `carried` is the joint's frame if it only followed its parent.
  [[nodiscard]] Quaternionf restFrame(int index, const Quaternionf& carried, Rest rest) const {
    const Joint& joint = joints_[index];
    const int bone = findStandardBone(joint.name);
    if (bone < 0 || standardBones()[bone].isTip) return carried;
    const std::string_view name = joint.name;
    Quaternionf standard = standardFrame(bone);
    if (bone <= findStandardBone("Spine2")) {
      // A trunk that leans is posed, so the curve of its spine is removed too.
      const Quaternionf raise = raiseTrunk();
      const float ease = std::max(0.0f, 1 - AngleAxisf(raise).angle() / kStoop);
      return straighten(raise * joint.rotation, standard, ease * slackOf(name));
    }
    if (name.ends_with("Shoulder")) return levelShoulder(joint);
    if (name.ends_with("Foot")) return plantFoot(index, carried, standard);
    if (name.find("Hand") < name.size() - 4) {
      // A finger is straight when it continues its parent.
      const Quaternionf parent = Quaternionf(pose_[joint.parent].linear()) * joints_[joint.parent].rotation;
      standard = parent * standardFrame(standardBones()[bone].parent).conjugate() * standard;
    } else if (rest == Rest::A && (name.ends_with("Arm") || name.ends_with("Hand"))) {
      standard = standard * AngleAxisf(kArmDrop, Vec3::UnitX());
    }
    return straighten(carried, standard, slackOf(name));
  }

  // Stands the trunk up as a whole, so that the spine's S is judged apart from its lean.
  [[nodiscard]] Quaternionf raiseTrunk() const {
    const Vec3 facing = named("Hips").rotation * Vec3::UnitZ() + named("Spine2").rotation * Vec3::UnitZ();
    const Quaternionf trunk = boneRotation(named("Neck").position, facing);
    return straighten(trunk, Quaternionf::Identity(), {7, 4, 3}) * trunk.conjugate();
  }

  // A collarbone may slope any way, so only a difference between the two is taken for a pose.
  [[nodiscard]] Quaternionf levelShoulder(const Joint& joint) const {
    const Quaternionf& chest = joints_[joint.parent].rotation;
    const Joint& twin = named(&joint == &named("LeftShoulder") ? "RightShoulder" : "LeftShoulder");
    Quaternionf mirrored = chest.conjugate() * twin.rotation;
    mirrored.coeffs().segment<2>(1) *= -1;
    const Quaternionf mean = (chest.conjugate() * joint.rotation).slerp(0.5f, mirrored);
    return Quaternionf(pose_[joint.parent].linear()) * chest * mean;
  }

  // A foot's bone may pitch any way, so only the floor or the sole can say what is level.
  [[nodiscard]] Quaternionf plantFoot(int index, const Quaternionf& carried,
                                      const Quaternionf& standard) const {
    const Joint& foot = joints_[index];
    const float shin = (foot.position - joints_[foot.parent].position).norm();
    const float floor = std::min(lowest(indexOf("LeftFoot"), false), lowest(indexOf("RightFoot"), false));
    // A hock stands high above its hoof, under a shin that leans far back.
    const bool isHock = foot.position.y() - floor > 0.7f * shin;
    if ((isHock || carried.angularDistance(foot.rotation) < kStandingShin) &&
        lowest(index, false) <= floor + 0.1f * shin) {
      const float heading = headingOf(foot.rotation * standard.conjugate());
      return AngleAxisf(kept(heading, kToeOut) - heading, Vec3::UnitY()) * foot.rotation;
    }
    const float heading = kept(headingOf(carried * standard.conjugate()), kToeOut);
    return AngleAxisf(heading, Vec3::UnitY()) * settle(shapeOf(index, standard)) * standard;
  }

  // Some of a joint's vertices as they lie when it has this frame, centred and scaled into a unit ball.
  [[nodiscard]] std::vector<Vec3> shapeOf(int index, const Quaternionf& frame) const {
    constexpr size_t maxPoints = 1000;
    const std::vector<Vec3>& held = held_[index];
    std::vector<Vec3> points;
    Vec3 middle = Vec3::Zero();
    for (size_t at = 0; at < held.size(); at += held.size() / maxPoints + 1)
      middle += points.emplace_back(frame * (joints_[index].rotation.conjugate() * held[at]));
    float radius = std::numeric_limits<float>::min();
    for (Vec3& point : points) radius = std::max(radius, (point -= middle / points.size()).norm());
    for (Vec3& point : points) point /= radius;
    return points;
  }

  Skeleton joints_;
  std::vector<std::vector<Vec3>> held_;  // by joint: the vertices that it is strongest on
  std::vector<int> jointOf_;             // by standard bone; -1 for a missing finger
  std::vector<Eigen::Isometry3f> pose_;  // of the joints done so far
};

}  // namespace

Quaternionf standardFrame(int bone) {
  return boneRotation(standardBones()[bone].along, standardBones()[bone].facing);
}

std::vector<Eigen::Isometry3d> findRestPose(const FittedSkeleton& fit, std::span<const Vec3> positions,
                                            const Weights& weights, Rest rest) {
  const Eigen::Isometry3d toModel = Eigen::Translation3d(fit.skeleton[0].position.cast<double>()) *
                                    Eigen::Quaterniond(fit.bodyFrame.cast<double>()).normalized();
  std::vector<Eigen::Isometry3d> pose;
  for (const Eigen::Isometry3f& motion : Straightener(fit, positions, weights).run(rest)) {
    const Eigen::Quaterniond rotation = Eigen::Quaterniond(motion.linear().cast<double>()).normalized();
    pose.push_back(toModel * Eigen::Translation3d(motion.translation().cast<double>()) * rotation *
                   toModel.inverse());
  }
  return pose;
}

}  // namespace marrow
