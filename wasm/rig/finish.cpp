#include "rig/finish.h"

#include <algorithm>

#include "anatomy/standard_bones.h"
#include "pose/twist.h"
#include "rig/standing.h"
#include "skeleton/scenery.h"
#include "skin/vertex_weights.h"

namespace marrow {
namespace {

using Eigen::Vector3d;

// Of the body's size. A vertex farther than this from the proxy is a speck, and is no part of the body.
constexpr float kMaxStray = 0.04f;

// The body's bounds along the body frame's axes, once it is at the rig's `positions`. Scenery is left out.
Eigen::AlignedBox3d boundsOf(const Mesh& mesh, const Solid& solid, const FinishedRig& rig,
                             const Eigen::Quaterniond& bodyFrame) {
  Eigen::AlignedBox3d bounds;
  const Proxy& proxy = solid.proxy;
  std::vector<uint8_t> isUsed(mesh.positions.size());
  for (const Triangle& triangle : mesh.triangles) {
    for (const uint32_t vertex : triangle) isUsed[vertex] = 1;
  }
  const int scenery = findScenery(rig.skeleton);
  for (size_t vertex = 0; vertex < isUsed.size(); ++vertex) {
    if (isOn(rig.weights, vertex, scenery)) continue;
    if (vertex >= proxy.vertexOf.size()) break;  // a cut's vertices lie within the others
    const Vec3 gap = proxy.frame.enter(mesh.positions[vertex]) - proxy.mesh.positions[proxy.vertexOf[vertex]];
    if (isUsed[vertex] != 0 && gap.norm() < kMaxStray * solid.size)
      bounds.extend(bodyFrame.conjugate() * rig.positions[vertex].cast<double>());
  }
  return bounds;
}

// Engines move a character by a root on the floor, above which the hips sway.
void addFloorRoot(EditableRig& rig, NameStyle style, const Vector3d& position,
                  const Eigen::Quaterniond& bodyFrame) {
  const std::string name = style == NameStyle::Godot ? "Root" : "root";
  if (rig.skeleton[0].name == name && rig.skeleton.size() > 1 &&
      findBoneInAnyStyle(rig.skeleton[1].name) == 0)
    return;
  // A creature's hips have the root's name until now.
  if (rig.skeleton[0].name == "root") rig.skeleton[0].name = boneName(0, style);
  for (Joint& joint : rig.skeleton) {
    if (joint.parent >= 0 || &joint == rig.skeleton.data()) ++joint.parent;
  }
  rig.skeleton.insert(rig.skeleton.begin(),
                      {name, -1, position.cast<float>(), bodyFrame.cast<float>(), false});
  rig.sources.insert(rig.sources.begin(), -1);
  for (size_t slot = 0; slot < rig.weights.joints.size(); ++slot) {
    if (rig.weights.amounts[slot] > 0) ++rig.weights.joints[slot];
  }
}

void restyle(FinishedRig& rig, const FinishOptions& options, const Eigen::Quaternionf& bodyFrame) {
  if (options.twist) addTwistBones(rig.skeleton);
  rig.sources.resize(rig.skeleton.size(), -1);
  shareWithTwists(rig.skeleton, rig.positions, rig.weights);
  if (options.names == NameStyle::Godot) setGodotAxes(rig.skeleton, bodyFrame);
  if (options.mannequin) {
    makeMannequin(rig, rig.positions, bodyFrame);
  } else {
    restyleNames(rig.skeleton, options.names);
  }
}

}  // namespace

void moveJoint(Joint& joint, const Eigen::Affine3d& by) {
  const Eigen::Quaterniond rotation(by.linear() / by.linear().col(0).norm());
  joint.position = (by * joint.position.cast<double>()).cast<float>();
  joint.rotation = (rotation.cast<float>() * joint.rotation).normalized();
}

FinishedRig finishRig(const Mesh& mesh, const Solid& solid, const FittedSkeleton& fit, Weights weights,
                      const FinishOptions& options) {
  FinishedRig rig{{fit.skeleton, std::move(weights)}, std::nullopt, mesh.positions};
  Move move;
  const bool stands = options.rest == Rest::Stand;
  if (stands ? !fit.humanoid : fit.isStandard && options.rest != Rest::Keep) {
    for (const Eigen::Isometry3d& motion :
         stands ? findSquarePose(fit.skeleton, fit.bodyFrame)
                : findRestPose(fit, mesh.positions, rig.weights, options.rest)) {
      moveJoint(rig.skeleton[move.pose.size()], motion);
      move.pose.push_back(toDualQuaternion(motion));
    }
    move.weights = rig.weights;
    rig.positions = move.apply(mesh.positions);
  }

  const Eigen::Quaterniond bodyFrame = Eigen::Quaterniond(fit.bodyFrame.cast<double>()).normalized();
  const Eigen::AlignedBox3d bounds = boundsOf(mesh, solid, rig, bodyFrame);
  // A person stands under the hips, whatever a sword or a cape adds to the bounds.
  Vector3d foot = fit.humanoid ? bodyFrame.conjugate() * rig.skeleton[0].position.cast<double>()
                               : Vector3d(bounds.center());
  foot.y() = bounds.min().y();

  const bool namesBringRoot = options.names == NameStyle::Unreal || options.names == NameStyle::Godot;
  if (options.root || (fit.isStandard && namesBringRoot))
    addFloorRoot(rig, options.names, bodyFrame * foot, bodyFrame);
  if (fit.isStandard) restyle(rig, options, bodyFrame.cast<float>());

  if (options.upright) {
    // A sheet that lies on the floor has no height to scale.
    const double height = std::max(bounds.sizes().y(), 1e-3 * bounds.sizes().maxCoeff());
    const double guess = options.lifeSize ? lifeScale(bounds.sizes(), fit.humanoid) : 1;
    move.placement = Eigen::Scaling(options.height ? *options.height / height : guess) *
                     Eigen::Translation3d(-foot) * bodyFrame.conjugate();
    for (Joint& joint : rig.skeleton) moveJoint(joint, move.placement);
    rig.positions = move.apply(mesh.positions);
  }
  if (options.upright || !move.pose.empty()) rig.move = std::move(move);
  return rig;
}

double lifeScale(const Vector3d& sides, bool isHumanoid) {
  struct Sizes {
    double least;    // that is taken for metres
    double minElse;  // that is taken for centimetres or millimetres, once in metres
    double most;
    double usual;
  };
  const auto [least, minElse, most, usual] = isHumanoid ? Sizes{0.4, 0.9, 4, 1.75} : Sizes{0.05, 0.3, 30, 2};
  const double size = isHumanoid ? sides.y() : sides.maxCoeff();
  if (size <= 0 || (size >= least && size <= most)) return 1;
  for (const double unit : {0.01, 0.001}) {
    if (size * unit >= minElse && size * unit <= most) return unit;
  }
  return usual / size;
}

}  // namespace marrow
