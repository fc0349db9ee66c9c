#include "pipeline/posing.h"

#include "asset/morphs.h"
#include "pose/unique_names.h"
#include "rig/joint_edits.h"
#include "skin/linear_blend.h"

namespace marrow {
namespace {

constexpr float kNegligible = 1e-6f;

NamedPose changePose(Model& model, const Rig& rig, const NamedPose& given,
                     const std::function<void(const Poser& poser, Posture& posture)>& change) {
  const Poser& poser = model.poser(rig);
  const Skeleton& skeleton = poser.skeleton();
  Posture posture(skeleton, resolvePose(given, skeleton));
  change(poser, posture);
  Pose pose = posture.pose();
  const auto isFinite = [](const Eigen::Quaternionf& rotation) { return rotation.coeffs().allFinite(); };
  if (!pose.offset.allFinite() || !std::ranges::all_of(pose.rotations, isFinite))
    throw Error("INVALID_ARGUMENT", "The target is too far from the character.");
  resetTwists(skeleton, pose);

  NamedPose named;
  const std::vector<std::string> names = trackNames(skeleton);
  for (size_t joint = 0; joint < skeleton.size(); ++joint) {
    if (!pose.rotations[joint].vec().isZero(kNegligible))
      named.rotations[names[joint]] = pose.rotations[joint];
  }
  if (!pose.offset.isZero(0)) named.offset = pose.offset;
  for (const auto& [name, weight] : given.shapes) {
    if (!name.starts_with(kCorrectivePrefix)) named.shapes[name] = weight;
  }
  for (const Corrective& corrective : resolveCorrectives(rig)) {
    if (const float weight = corrective.weightAt(pose.rotations[corrective.joint]); weight > kNegligible)
      named.shapes[corrective.name] = weight;
  }
  return named;
}

}  // namespace

NamedPose reach(Model& model, const Rig& rig, const NamedPose& pose, const std::string& joint,
                const Vec3& target, const ReachOptions& options) {
  return changePose(model, rig, pose, [&](const Poser& poser, Posture& posture) {
    poser.reach(posture, jointNamed(rig.joints, joint), target, options);
  });
}

NamedPose lookAt(Model& model, const Rig& rig, const NamedPose& pose, const Vec3& target) {
  return changePose(model, rig, pose,
                    [&](const Poser& poser, Posture& posture) { poser.lookAt(posture, target); });
}

NamedPose limitPose(Model& model, const Rig& rig, const NamedPose& pose) {
  return changePose(model, rig, pose, &Poser::limit);
}

NamedPose keepFeetPlanted(Model& model, const Rig& rig, const NamedPose& pose, const NamedPose& from) {
  return changePose(model, rig, pose, [&](const Poser& poser, Posture& posture) {
    poser.plantFeet(posture, Posture(poser.skeleton(), resolvePose(from, poser.skeleton())));
  });
}

NamedPose mirrorPose(Model& model, const Rig& rig, const NamedPose& pose, std::optional<Side> from) {
  return changePose(model, rig, pose, [&](const Poser& poser, Posture& posture) {
    posture = poser.mirror().reflect(posture, from.value_or(Side::Centre));
  });
}

NamedPose completePose(Model& model, const Rig& rig, const NamedPose& pose) {
  return changePose(model, rig, pose, [](const Poser& /*poser*/, Posture& /*posture*/) {});
}

std::vector<Vec3> poseMesh(Model& model, const Rig& rig, const NamedPose& pose,
                           const std::optional<Rotations>& rotations) {
  const Skeleton skeleton = rig.skeleton();
  Pose resolved = resolvePose(pose, skeleton);
  if (rotations) {
    resolved.rotations = *rotations;
    driveTwists(skeleton, resolved.rotations);
  } else {
    resetTwists(skeleton, resolved);
  }
  std::vector<Vec3> positions = model.body(rig).mesh().positions;
  if (const MorphWeights shapes = blendWeightsOf(pose); !shapes.empty()) {
    std::vector<Vec3> shifts(model.asset().mesh.positions.size(), Vec3::Zero());
    applyMorphs(model.asset(), model.nodeTransforms(rig), shapes, shifts);
    if (rig.meshChanges) extend(shifts, rig.meshChanges->sources);
    for (size_t vertex = 0; vertex < shifts.size(); ++vertex)
      positions[vertex] +=
          rig.move ? rig.move->at(vertex).linear().cast<float>() * shifts[vertex] : shifts[vertex];
  }
  for (const Corrective& corrective : resolveCorrectives(rig)) {
    const float weight = corrective.weightAt(resolved.rotations[corrective.joint]);
    for (size_t at = 0; at < corrective.vertices.size(); ++at)
      positions[corrective.vertices[at]] += weight * corrective.shifts[at];
  }
  return blendPositions(positions, rig.weights, poseSkeleton(skeleton, resolved.rotations, resolved.offset));
}

}  // namespace marrow
