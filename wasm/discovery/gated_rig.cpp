#include "discovery/gated_rig.h"

namespace marrow {

void GatedRig::remove(const std::vector<bool>& isGone) {
  std::vector<int> jointMap;
  GatedRig next{{}, {}, std::move(points), std::move(radii), std::vector<Pose>(poses.size())};
  for (size_t joint = 0; joint < skeleton.size(); ++joint) {
    const int parent = skeleton[joint].parent;
    const int above = parent < 0 ? -1 : jointMap[parent];
    jointMap.push_back(isGone[joint] ? above : static_cast<int>(next.skeleton.size()));
    for (size_t frame = 0; frame < poses.size(); ++frame) {
      std::vector<Eigen::Quaternionf>& rotations = poses[frame].rotations;
      if (parent >= 0 && isGone[parent]) rotations[joint] = rotations[parent] * rotations[joint];
      if (!isGone[joint]) next.poses[frame].rotations.push_back(rotations[joint]);
      next.poses[frame].offset = poses[frame].offset;
    }
    if (isGone[joint]) continue;
    next.skeleton.push_back({"", above, skeleton[joint].position});
    next.candidates.push_back(candidates[joint]);
  }
  for (Candidate& candidate : next.candidates)
    candidate.twin = candidate.twin < 0 || isGone[candidate.twin] ? -1 : jointMap[candidate.twin];
  for (SkinnedPoint& point : next.points) point = remapJoints(point, jointMap);
  *this = std::move(next);
}

}  // namespace marrow
