#include "animation/retarget/recording.h"

#include "anatomy/standard_bones.h"
#include "animation/actor.h"
#include "animation/guess_body_frame.h"
#include "pose/curves.h"

namespace marrow {
namespace {

using Eigen::Quaternionf;

// The lines of a humanoid in one pose.
struct BodyLines {
  Vec3 hips = Vec3::Zero();
  Vec3 trunk = Vec3::Zero();
  Vec3 thighs = Vec3::Zero();  // upward
  Vec3 shins = Vec3::Zero();
  Vec3 left = Vec3::Zero();

  BodyLines(const Roles& roles, std::span<const Vec3> positions) {
    for (const std::string side : {"Left", "Right"}) {
      const auto at = [&](const char* bone) { return positions[roles[findStandardBone(side + bone)]]; };
      hips += at("UpLeg") / 2;
      trunk += (at("Arm") - at("UpLeg")) / 2;
      thighs += (at("UpLeg") - at("Leg")) / 2;
      if (roles[findStandardBone(side + "Foot")] >= 0) shins += (at("Leg") - at("Foot")) / 2;
      left += (side == "Left" ? 1 : -1) * (at("UpLeg") + at("Arm"));
    }
  }

  // Of unit length when it stands straight. The legs count for more, as a quadruped may have a person's
  // names.
  [[nodiscard]] Vec3 up() const {
    return 0.3f * trunk.normalized() + 0.35f * (thighs.normalized() + shins.normalized());
  }
  [[nodiscard]] Eigen::Matrix3f bodyFrame(const Vec3& vertical) const {
    return snapBodyFrame(vertical, left.cross(vertical));
  }
};

// Makes a frame the skeleton's rest pose.
void rebase(Recording& recording, const Snapshot& pose) {
  for (size_t joint = 0; joint < recording.skeleton.size(); ++joint) {
    recording.skeleton[joint].position = pose.positions[joint];
    recording.skeleton[joint].rotation = pose.rotations[joint] * recording.skeleton[joint].rotation;
    for (Take& take : recording.takes) {
      for (Snapshot& frame : take.frames) frame.rotations[joint] *= pose.rotations[joint].conjugate();
    }
  }
  recording.restsOnFloor = false;
}

Snapshot straightestFrame(const Take& take, const Roles& roles, const Vec3& up) {
  return std::ranges::max(
      take.frames, {}, [&](const Snapshot& frame) { return BodyLines(roles, frame.positions).up().dot(up); });
}

Eigen::Matrix3f standHumanoid(Recording& recording, const Roles& roles) {
  Snapshot own{Rotations(recording.skeleton.size(), Quaternionf::Identity()), {}};
  for (const Joint& joint : recording.skeleton) own.positions.push_back(joint.position);
  const BodyLines rest(roles, own.positions);
  Vec3 meanUp = Vec3::Zero();
  Vec3 meanHips = Vec3::Zero();
  float count = 0;
  for (const Take& take : recording.takes) {
    for (const Snapshot& frame : take.frames) {
      const BodyLines lines(roles, frame.positions);
      meanUp += lines.up();
      meanHips += lines.hips;
      ++count;
    }
  }
  const Vec3 up = rest.bodyFrame(meanUp).col(1);
  // Some BVH files lay every bone along one axis, and leave all the rest to the frames.
  if (degreesBetween(rest.trunk, -rest.thighs) < 20 || degreesBetween(rest.trunk, rest.left) < 20) {
    const Snapshot pose = straightestFrame(recording.takes[0], roles, up);
    rebase(recording, pose);
    return BodyLines(roles, pose.positions).bodyFrame(up);
  }
  // A body along another axis than at rest is lying down, unless it stands at its own height on that axis.
  const Eigen::Matrix3f atRest = rest.bodyFrame(rest.up());
  const float height = meanHips.dot(up) / count / (rest.thighs.norm() + rest.shins.norm());
  const bool stands = up.y() > 0 || (meanUp.dot(up) > 0.8f * count && height > 0.8f && height < 1.4f &&
                                     !recording.restsOnFloor);
  if (up.dot(atRest.col(1)) > 0 || !stands) return atRest;
  const Eigen::Matrix3f moving = BodyLines(roles, recording.takes[0].frames[0].positions).bodyFrame(up);
  const Quaternionf rotation(Eigen::Matrix3f(moving * atRest.transpose()));
  std::ranges::fill(own.rotations, rotation);
  for (Vec3& position : own.positions) position = rotation * position;
  rebase(recording, own);
  return moving;
}

}  // namespace

Eigen::Matrix3f standRecording(Recording& recording) {
  const std::optional<Roles> roles = findRoles(recording.skeleton);
  return roles ? standHumanoid(recording, *roles) : guessBodyFrame(recording.skeleton);
}

}  // namespace marrow
