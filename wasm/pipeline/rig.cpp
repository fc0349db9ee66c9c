#include "pipeline/rig.h"

#include <algorithm>

#include "pose/unique_names.h"
#include "recognition/orientation.h"
#include "rig/joint_edits.h"

namespace marrow {
namespace {

int indexOfName(const Skeleton& skeleton, const std::string& name) {
  const auto found = std::ranges::find(skeleton, name, &Joint::name);
  return found == skeleton.end() ? -1 : static_cast<int>(found - skeleton.begin());
}

// The name in `after` of a joint that deforms, or with `passesUp` of the nearest above it. Empty for none.
std::string heirOf(const std::string& name, bool passesUp, const Skeleton& before, const Skeleton& after,
                   std::span<const int> sources) {
  for (int source = indexOfName(before, name); source >= 0; source = passesUp ? before[source].parent : -1) {
    const auto heir = static_cast<size_t>(std::ranges::find(sources, source) - sources.begin());
    if (heir < sources.size() && after[heir].deforms) return after[heir].name;
  }
  return {};
}

}  // namespace

std::vector<int> sourcesByName(const Skeleton& before, const Skeleton& after) {
  std::vector<int> sources;
  for (const Joint& joint : after) sources.push_back(indexOfName(before, joint.name));
  return sources;
}

void setAxes(Report& report, const Eigen::Matrix3f& bodyFrame) {
  const Vec3 up = nearestAxis(bodyFrame.col(1));
  report.up = axisNearest(up);
  report.front = axisNearest(nearestAxis(bodyFrame.col(2), up));
}

Skeleton Rig::skeleton() const {
  return normalised(joints);
}

FittedSkeleton Rig::fitted(bool isStandard) const {
  FittedSkeleton fit;
  fit.skeleton = skeleton();
  fit.humanoid = report.body == BodyKind::Humanoid;
  fit.bodyFrame = bodyFrame;
  fit.isStandard = isStandard;
  return fit;
}

void Rig::warn(const Notice& notice) {
  if (std::ranges::count(report.notices, notice) == 0) report.notices.push_back(notice);
}

void Rig::warnAll(const Notices& notices) {
  for (const Notice& notice : notices) warn(notice);
}

void Rig::replaceJoints(Skeleton others, std::span<const int> sources) {
  const auto rename = [&](Notice& notice) {
    std::vector<std::string> names;
    for (size_t joint = 0; joint < sources.size(); ++joint) {
      if (sources[joint] >= 0 && std::ranges::count(notice.joints, joints[sources[joint]].name) > 0)
        names.push_back(others[joint].name);
    }
    notice.joints = std::move(names);
  };
  std::ranges::for_each(report.notices, rename);
  for (auto* marks : {&flaws, &cuts}) std::ranges::for_each(*marks, rename, &Flaw::notice);
  for (DeclaredPart& part : parts) part.joint = heirOf(part.joint, true, joints, others, sources);
  for (NamedTouch& touch : touches)
    touch.joint = heirOf(touch.joint, touch.kind == Touch::Kind::Pin, joints, others, sources);
  std::erase_if(touches, [](const NamedTouch& touch) {
    return touch.joint.empty() && touch.kind != Touch::Kind::Smooth;
  });
  joints = std::move(others);
}

Vec3 vectorOf(Axis axis) {
  Vec3 vector = Vec3::Zero();
  vector[static_cast<int>(axis) / 2] = static_cast<int>(axis) % 2 == 0 ? 1 : -1;
  return vector;
}

Axis axisNearest(const Vec3& direction) {
  int longest = 0;
  direction.cwiseAbs().maxCoeff(&longest);
  return static_cast<Axis>(2 * longest + (direction[longest] < 0 ? 1 : 0));
}

Skeleton normalised(Skeleton skeleton) {
  for (Joint& joint : skeleton) joint.rotation = joint.rotation.normalized();
  return skeleton;
}

Clip normalised(Clip clip) {
  for (auto& [name, track] : clip.rotations) {
    for (Eigen::Quaternionf& rotation : track) rotation = rotation.normalized();
  }
  return clip;
}

std::vector<Corrective> resolveCorrectives(const Rig& rig) {
  std::vector<Corrective> resolved;
  resolved.reserve(rig.correctives.size());
  for (const auto& [name, joint, rotation, vertices, shifts] : rig.correctives)
    resolved.push_back({name, jointNamed(rig.joints, joint), rotation.normalized(), vertices, shifts});
  return resolved;
}

Pose resolvePose(const NamedPose& pose, const Skeleton& skeleton) {
  Pose resolved = bindPose(skeleton);
  const std::vector<std::string> names = trackNames(skeleton);
  for (size_t joint = 0; joint < skeleton.size(); ++joint) {
    const auto found = pose.rotations.find(names[joint]);
    if (found != pose.rotations.end()) resolved.rotations[joint] = found->second.normalized();
  }
  resolved.offset = pose.offset.value_or(Vec3::Zero());
  return resolved;
}

std::map<std::string, float> blendWeightsOf(const NamedPose& pose) {
  std::map<std::string, float> weights;
  for (const auto& [name, weight] : pose.shapes) {
    if (!name.starts_with(kCorrectivePrefix)) weights.emplace(name, weight);
  }
  return weights;
}

}  // namespace marrow
