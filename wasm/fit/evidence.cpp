#include "fit/evidence.h"

#include "skin/linear_blend.h"

namespace marrow {

Bones bonesOf(const Skeleton& skeleton, const Pose& pose) {
  Bones bones = poseSkeleton(skeleton, pose.turns);
  for (Eigen::Isometry3f& bone : bones) bone.pretranslate(pose.offset);
  return bones;
}

Anchor anchorAt(const Vec3& rest, const Influences& influences) {
  Anchor anchor{rest};
  const auto kept = influences.all().first(std::min(influences.all().size(), Anchor::kSlots));
  float sum = 0;
  for (const Influence& influence : kept) sum += influence.amount;
  for (size_t slot = 0; slot < kept.size(); ++slot)
    anchor.influences[slot] = {kept[slot].joint, kept[slot].amount / sum};
  return anchor;
}

Anchor handedOn(const Anchor& anchor, std::span<const int> heirs) {
  InfluenceMean mean;
  for (const auto& [joint, amount] : anchor.influences) mean.add(std::max(heirs[joint], 0), amount);
  return anchorAt(anchor.rest, mean.take());
}

std::vector<Vec3> poseAnchors(std::span<const Anchor> anchors, const Bones& bones) {
  std::vector<Vec3> posed(anchors.size());
  std::ranges::transform(anchors, posed.begin(), [&](const Anchor& anchor) { return anchor.posed(bones); });
  return posed;
}

}  // namespace marrow
