#include "solver/evidence.h"

#include "skin/linear_blend.h"

namespace marrow {

Bones bonesOf(const Skeleton& skeleton, const Pose& pose) {
  Bones bones = poseSkeleton(skeleton, pose.rotations);
  for (Eigen::Isometry3f& bone : bones) bone.pretranslate(pose.offset);
  return bones;
}

SkinnedPoint skinnedPointAt(const Vec3& rest, const Influences& influences) {
  SkinnedPoint skinned{rest};
  const auto kept = influences.all().first(std::min(influences.all().size(), SkinnedPoint::kSlots));
  float sum = 0;
  for (const Influence& influence : kept) sum += influence.amount;
  for (size_t slot = 0; slot < kept.size(); ++slot)
    skinned.influences[slot] = {kept[slot].joint, kept[slot].amount / sum};
  return skinned;
}

SkinnedPoint remapJoints(const SkinnedPoint& skinned, std::span<const int> jointMap) {
  InfluenceMean mean;
  for (const auto& [joint, amount] : skinned.influences) mean.add(std::max(jointMap[joint], 0), amount);
  return skinnedPointAt(skinned.rest, mean.take());
}

std::vector<Vec3> posePoints(std::span<const SkinnedPoint> skinnedPoints, const Bones& bones) {
  std::vector<Vec3> posed(skinnedPoints.size());
  std::ranges::transform(skinnedPoints, posed.begin(),
                         [&](const SkinnedPoint& skinned) { return skinned.posed(bones); });
  return posed;
}

}  // namespace marrow
