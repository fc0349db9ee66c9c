#include "video/bone_residuals.h"

#include "video/outlines.h"

namespace marrow {
namespace {

constexpr float kPoorResidual = 1;  // pixels, the mean along a bone's outline
constexpr float kMinOutline = 40;   // pixels
constexpr float kPoorAgreement = 0.45f;
constexpr float kShortestBone = 0.12f;  // of the body's size
constexpr int kMinKeys = 3;
constexpr size_t kMaxOffered = 3;

// By joint: the sum of the residuals along its bone's outline, and that outline's length.
std::vector<Vec2> missesOf(const Visibility& visibility, const VideoFrame& videoFrame) {
  std::vector<Vec2> misses(visibility.proxyRig.skeleton.size(), Vec2(0, 1));
  for (const auto& [point, target, outward, length] : pairOutlines(
           visibility.proxyRig, visibility.posed, visibility.camera(), visibility.raster, videoFrame)) {
    const float miss = outward.dot(target - visibility.camera().project(visibility.posed[point])) -
                       visibility.viewpoint.halo;
    misses[visibility.proxyRig.points[point].owner()] += length * Vec2(std::abs(miss), 1);
  }
  return misses;
}

}  // namespace

BoneResiduals::BoneResiduals(const Visibility& visibility, const VideoFrame& videoFrame)
    : proxyRig_(visibility.proxyRig), poorKeys_(proxyRig_.skeleton.size()) {
  for (const Vec2& miss : missesOf(visibility, videoFrame)) atRest_.push_back(miss.x() / miss.y());
}

void BoneResiduals::add(const Visibility& visibility, const VideoFrame& videoFrame,
                        std::span<const float> agreement) {
  ++keys_;
  const std::vector<Vec2> misses = missesOf(visibility, videoFrame);
  Vec2 whole = Vec2::Zero();
  for (const Vec2& miss : misses) whole += miss;
  for (size_t joint = 0; joint < misses.size(); ++joint) {
    const Vec2 others = whole - misses[joint];
    const float miss = misses[joint].x() / misses[joint].y();
    const float allowed =
        2 * atRest_[joint] + (agreement[joint] < kPoorAgreement ? kPoorResidual / 2 : kPoorResidual);
    if (misses[joint].y() > kMinOutline && miss > allowed && miss * others.y() >= 2 * others.x())
      ++poorKeys_[joint];
  }
}

std::vector<PoorBone> BoneResiduals::poorBones() const {
  const Skeleton& rig = proxyRig_.canonicalSkeleton;
  std::vector<int> joints;
  for (int joint = 0; joint < std::ssize(poorKeys_); ++joint) {
    if (poorKeys_[joint] >= std::max(kMinKeys, keys_ / 3)) joints.push_back(joint);
  }
  std::ranges::stable_sort(joints, std::greater(), [&](int joint) { return poorKeys_[joint]; });
  std::vector<PoorBone> bones;
  for (const int joint : joints) {
    PoorBone bone{proxyRig_.sources[joint], -1, {}};
    float longest = kShortestBone;
    for (int child = bone.parent + 1; child < std::ssize(rig); ++child) {
      const float length = (rig[child].position - rig[bone.parent].position).norm();
      if (rig[child].parent == bone.parent && length > longest)
        std::tie(longest, bone.child) = std::pair(length, child);
    }
    if (bone.child < 0 || bones.size() == kMaxOffered) continue;
    bone.position = proxyRig_.canonical.leave((rig[bone.parent].position + rig[bone.child].position) / 2);
    bones.push_back(bone);
  }
  return bones;
}

}  // namespace marrow
