#include "rig/trial_poses.h"

#include "geometry/bounds.h"
#include "geometry/measures.h"
#include "geometry/shortest_arc.h"
#include "pose/curves.h"
#include "rig/standing.h"

namespace marrow {
namespace {

constexpr size_t kMostFaces = 16000;
constexpr float kTorn = 3;
constexpr float kLeastGrowth = 0.01f;  // of the body's size, so that a tiny edge may triple
// Degrees.
constexpr float kStride = 24;
constexpr float kKnee = 35;
constexpr float kSway = 7;

// Where a left limb's two long bones point. In the body's space.
using Aims = std::array<Vec3, 2>;

Aims aimsOf(bool isArm, int stride) {
  if (stride == 0)
    return isArm ? Aims{{{0.55f, 0.83f, 0.1f}, {-0.1f, 1, 0.1f}}} : Aims{{{0.35f, -1, 0}, {0.3f, -1, -0.1f}}};
  if (isArm)
    return stride > 0 ? Aims{{{0.3f, -0.4f, -0.9f}, {0.1f, -1, 0.2f}}}
                      : Aims{{{0.2f, -0.6f, 0.8f}, {-0.3f, 0.7f, 0.6f}}};
  return stride > 0 ? Aims{{{0.05f, -0.4f, 0.9f}, {0, -1, -0.3f}}}
                    : Aims{{{0, -0.8f, -0.6f}, {0, -0.2f, -1}}};
}

// `stride` is 1 with the left foot forward, -1 with the right, and 0 with the arms overhead.
void posePerson(const BodyParts& parts, int stride, Posture& posture) {
  for (const LimbChain& limb : parts.limbs) {
    if (!limb.isJointed() || limb.carrier >= 0) continue;
    const int side = limb.side == Side::Left ? 1 : -1;
    for (int index = limb.upper; Vec3 aim : aimsOf(limb.kind == LimbKind::Arm, stride * side)) {
      aim.x() *= static_cast<float>(side);
      const int joint = limb.joints[index++];
      posture.rotate(joint, shortestArc(posture.at(limb.joints[index]) - posture.at(joint), aim));
    }
  }
}

void poseCreature(const BodyParts& parts, int stride, Posture& posture) {
  if (const std::optional<Rotations> standing = findStandingPose(posture.skeleton(), parts)) {
    for (int joint = 0; joint < std::ssize(*standing); ++joint)
      posture.setRotation(joint, (*standing)[joint]);
  }
  for (int legs = 0; const LimbChain& limb : parts.limbs) {
    if (limb.kind == LimbKind::Tail) {
      for (const int joint : limb.joints) posture.rotate(joint, yaw(kSway * static_cast<float>(stride)));
    }
    if (limb.kind != LimbKind::Leg || !limb.isJointed()) continue;
    // Left and right alternate, and so do the pairs.
    const int ahead = (legs + legs / 2) % 2 == 0 ? stride : -stride;
    ++legs;
    posture.rotate(limb.joints[limb.upper], pitch(-kStride * static_cast<float>(ahead)));
    if (ahead > 0) posture.rotate(limb.joints[limb.upper + 1], pitch(kKnee));
  }
}

float webbingOf(const Mesh& mesh, const Weights& weights, std::span<const Eigen::Isometry3f> motions,
                float size) {
  float whole = 1e-20f;
  float torn = 0;
  for (size_t face = 0; face < mesh.triangles.size(); face += 1 + mesh.triangles.size() / kMostFaces) {
    const Triangle& corners = mesh.triangles[face];
    std::array<Vec3, 3> posed{Vec3::Zero(), Vec3::Zero(), Vec3::Zero()};
    for (size_t corner = 0; corner < 3; ++corner) {
      const size_t first = size_t{corners[corner]} * weights.influences;
      for (size_t slot = first; slot < first + weights.influences; ++slot)
        posed[corner] +=
            weights.amounts[slot] * (motions[weights.joints[slot]] * mesh.positions[corners[corner]]);
    }
    bool isTorn = false;
    for (size_t corner = 0; corner < 3; ++corner) {
      const size_t next = (corner + 1) % 3;
      const float rest = (mesh.positions[corners[corner]] - mesh.positions[corners[next]]).norm();
      isTorn |= (posed[corner] - posed[next]).norm() > std::max(kTorn * rest, rest + kLeastGrowth * size);
    }
    whole += areaVector(mesh, corners).norm();
    if (isTorn) torn += (posed[1] - posed[0]).cross(posed[2] - posed[0]).norm() / 2;
  }
  return torn / whole;
}

}  // namespace

float trialWebbing(const Mesh& mesh, Skeleton skeleton, const Weights& weights,
                   const Eigen::Matrix3f& bodyFrame) {
  const Eigen::Quaternionf toBody = Eigen::Quaternionf(bodyFrame.transpose()).normalized();
  for (Joint& joint : skeleton) joint.position = toBody * joint.position;
  const BodyParts parts = findBodyParts(skeleton, Eigen::Matrix3f::Identity());
  const float size = boundsOf(mesh.positions).sizes().maxCoeff();
  float worst = 0;
  for (const int stride : {-1, 0, 1}) {
    Posture posture(skeleton, bindPose(skeleton));
    (parts.humanoid ? posePerson : poseCreature)(parts, stride, posture);
    std::vector<Eigen::Isometry3f> motions;
    motions.reserve(skeleton.size());
    for (int joint = 0; joint < std::ssize(skeleton); ++joint) {
      motions.push_back(Eigen::Translation3f(posture.at(joint)) * posture.rotation(joint) *
                        Eigen::Translation3f(-skeleton[joint].position) * toBody);
    }
    worst = std::max(worst, webbingOf(mesh, weights, motions, size));
  }
  return worst;
}

}  // namespace marrow
