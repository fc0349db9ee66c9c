#include "skeleton/markers.h"

#include "geometry/shortest_arc.h"
#include "skeleton/centring.h"

namespace marrow {
namespace {

// Shares of the body's size.
constexpr float kLabelled = 0.06f;    // around a marker
constexpr float kNearEnough = 0.03f;  // a network is truer than a click
constexpr float kLost = 0.1f;         // beyond it, the knee or the elbow is wrong too
constexpr float kHeadReach = 0.2f;

constexpr float kSure = 0.5f;  // an uncertainty, in voxels

// The left, and then the right.
std::array<Vec3, 2> bySide(const std::array<Vec3, 2>& pair, const Eigen::Matrix3f& bodyFrame) {
  return bodyFrame.col(0).dot(pair[0] - pair[1]) > 0 ? pair : std::array{pair[1], pair[0]};
}

// `upper` is the limb's first long bone, which the middle and the end joint follow among the standard bones.
void followLimb(const Solid& solid, const Vec3& marker, int upper, bool isArm, Landmarks& landmarks) {
  const Frame& frame = solid.proxy.frame;
  Landmark& middle = landmarks.bones[upper + 1];
  Landmark& end = landmarks.bones[upper + 2];
  const std::vector<Vec3> line =
      centreLine(solid, frame.leave(landmarks.bones[upper].position), marker, std::array{0.5f, 0.75f});
  const Vec3 target = frame.enter(centreInSection(solid, marker, marker - line[1]));
  const Vec3 shift = target - end.position;
  if (shift.norm() < kNearEnough * solid.size) return;
  const Vec3 before = end.position - middle.position;
  middle.position =
      shift.norm() > kLost * solid.size ? frame.enter(line[0]) : Vec3(middle.position + shift / 2);
  // A hand goes on from its forearm, and a foot stays level.
  const Eigen::Quaternionf turn =
      isArm ? shortestArc(before, target - middle.position) : Eigen::Quaternionf::Identity();
  for (int bone = upper + 3; bone < std::ssize(standardBones()) && standardBones()[bone].parent >= upper + 2;
       ++bone) {
    Landmark& beyond = landmarks.bones[bone];
    beyond.position = target + turn * (beyond.position - end.position);
    beyond.facing = turn * beyond.facing;
  }
  end = {target, turn * end.facing, kSure};
}

void followChin(const Solid& solid, const Vec3& chin, const Vec3& up, Landmarks& landmarks) {
  const Frame& frame = solid.proxy.frame;
  const Vec3 upward = frame.axes.transpose() * up;
  const Vec3 gap = frame.enter(chin) - landmarks["Head"].position;
  if (std::abs(gap.dot(upward)) < 2 * kNearEnough * solid.size && gap.norm() < 2 * kHeadReach * solid.size)
    return;
  // The middle of the body at that height, since a large head's chin is far before its neck.
  Eigen::Vector4f sum = frame.enter(chin).homogeneous();
  for (int voxel = 0; voxel < solid.voxels.count(); ++voxel) {
    const Vec3 offset = solid.voxels.centre(voxel) - frame.enter(chin);
    if (std::abs(offset.dot(upward)) < 1 && offset.norm() < 2 * kHeadReach * solid.size)
      sum += solid.depth[voxel] * solid.voxels.centre(voxel).homogeneous();
  }
  const Vec3 head = sum.hnormalized();
  landmarks["Head"].position = head;
  landmarks["HeadTop_End"].position = solid.exitPoint(head, upward) + upward;
  const Vec3 hips = landmarks["Hips"].position;
  for (const auto& [name, share] :
       {std::pair("Spine", 0.18f), {"Spine1", 0.4f}, {"Spine2", 0.62f}, {"Neck", 0.86f}})
    landmarks[name].position = hips + share * (head - hips);
}

}  // namespace

void orientByMarkers(const Solid& solid, const Markers& markers, FitHints& hints) {
  const auto& [chin, wrists, ankles] = markers;
  const Vec3 up = nearestAxis(chin - (ankles[0] + ankles[1]) / 2);
  const Vec3 hands = wrists[0] - wrists[1];
  const Vec3 feet = ankles[0] - ankles[1];
  const Vec3 front = up.cross(nearestAxis(hands + (hands.dot(feet) < 0 ? -feet : feet), up));
  // The chin lies before the middle of the head.
  float ahead = 0;
  const Frame& frame = solid.proxy.frame;
  for (int voxel = 0; voxel < solid.voxels.count(); ++voxel) {
    const Vec3 offset = frame.leave(solid.voxels.centre(voxel)) - chin;
    if (offset.dot(up) > 0 && offset.norm() < kHeadReach * solid.size * frame.unit)
      ahead -= offset.dot(front);
  }
  hints.humanoid = true;
  hints.plan.reset();
  hints.up = up;
  hints.front = ahead < 0 ? -front : front;
}

void labelMarked(const Recogniser& recogniser, const Markers& markers, Hypothesis& seen) {
  using enum SurfaceLabel;
  const Solid& solid = recogniser.solid();
  const auto [leftWrist, rightWrist] = bySide(markers.wrists, seen.frame);
  const auto [leftAnkle, rightAnkle] = bySide(markers.ankles, seen.frame);
  const std::array marks{std::pair(markers.chin, kHead), std::pair(leftWrist, kLeftArm),
                         std::pair(rightWrist, kRightArm), std::pair(leftAnkle, kLeftLeg),
                         std::pair(rightAnkle, kRightLeg)};
  for (Eigen::Index index = 0; index < seen.labels.cols(); ++index) {
    const Vec3& point = recogniser.cloud().patches[index / kPatchPoints].points.at(index % kPatchPoints);
    const auto gapTo = [&](const auto& mark) { return (solid.proxy.frame.enter(mark.first) - point).norm(); };
    const auto nearest = std::ranges::min(marks, {}, gapTo);
    if (gapTo(nearest) < kLabelled * solid.size)
      seen.labels.col(index) = LabelChances::Unit(indexOf(nearest.second));
  }
}

void followMarkers(const Solid& solid, const Markers& markers, const Eigen::Matrix3f& bodyFrame,
                   Landmarks& landmarks) {
  followChin(solid, markers.chin, bodyFrame.col(1), landmarks);
  for (size_t side = 0; side < 2; ++side) {
    const std::string name = sides().at(side);
    followLimb(solid, bySide(markers.wrists, bodyFrame).at(side), findStandardBone(name + "Arm"), true,
               landmarks);
    followLimb(solid, bySide(markers.ankles, bodyFrame).at(side), findStandardBone(name + "UpLeg"), false,
               landmarks);
  }
}

}  // namespace marrow
