#include "pose/skeleton_analysis.h"

#include <algorithm>
#include <utility>

namespace marrow {
namespace {

constexpr float kFootHeight = 0.14f;  // of the skeleton's height

}  // namespace

SkeletonAnalysis::SkeletonAnalysis(const Skeleton& joints, const Eigen::Matrix3f& bodyFrame)
    : skeleton(joints),
      count(static_cast<int>(joints.size())),
      children(joints.size()),
      reaches(joints.size()),
      claimed(joints.size()) {
  std::vector<bool> isHelper;
  for (const Joint& joint : skeleton) {
    const PartName name = readPartName(joint.name);
    named.push_back(name.part);
    positions.emplace_back(bodyFrame.transpose() * joint.position);
    isHelper.push_back(name.isTwist || name.isHandle);
  }
  // A helper counts only if real bones hang from it.
  for (int joint = count - 1; joint >= 0; --joint) {
    const int parent = skeleton[joint].parent;
    const auto deforms = [&](int child) { return skeleton[child].deforms; };
    claimed[joint] = isHelper[joint] && std::ranges::none_of(children[joint], deforms);
    if (claimed[joint] || parent < 0) continue;
    bounds.extend(positions[joint]);
    children[parent].insert(children[parent].begin(), joint);
    reaches[parent] = std::max(reaches[parent], reaches[joint] + distance(parent, joint));
  }
  if (bounds.isEmpty()) bounds.extend(positions[0]);
  size = bounds.sizes().maxCoeff();
}

bool SkeletonAnalysis::isLow(int joint) const {
  return heightOf(joint) <= kFootHeight * bounds.sizes().y();
}

int SkeletonAnalysis::nextOf(int joint) const {
  const std::vector<std::string> words = wordsOf(skeleton[joint].name);
  const auto rank = [&](int child) {
    return std::pair(wordsOf(skeleton[child].name) == words, reaches[child] + distance(joint, child));
  };
  return children[joint].empty() ? -1 : std::ranges::max(children[joint], {}, rank);
}

int SkeletonAnalysis::lastOf(int joint) const {
  for (int next = joint; next >= 0; next = nextOf(joint)) joint = next;
  return joint;
}

void SkeletonAnalysis::claimUpFrom(int joint) {
  for (; joint >= 0; joint = skeleton[joint].parent) claimed[joint] = true;
}

void SkeletonAnalysis::addLimb(LimbChain limb) {
  claimUpFrom(limb.joints.back());
  parts.limbs.push_back(std::move(limb));
}

}  // namespace marrow
