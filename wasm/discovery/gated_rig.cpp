#include "discovery/gated_rig.h"

namespace marrow {

void GatedRig::remove(const std::vector<bool>& isGone) {
  std::vector<int> heirs;
  GatedRig next{{}, {}, std::move(points), std::move(radii), std::vector<Pose>(poses.size())};
  for (size_t joint = 0; joint < skeleton.size(); ++joint) {
    const int parent = skeleton[joint].parent;
    const int above = parent < 0 ? -1 : heirs[parent];
    heirs.push_back(isGone[joint] ? above : static_cast<int>(next.skeleton.size()));
    for (size_t frame = 0; frame < poses.size(); ++frame) {
      std::vector<Eigen::Quaternionf>& turns = poses[frame].turns;
      if (parent >= 0 && isGone[parent]) turns[joint] = turns[parent] * turns[joint];
      if (!isGone[joint]) next.poses[frame].turns.push_back(turns[joint]);
      next.poses[frame].offset = poses[frame].offset;
    }
    if (isGone[joint]) continue;
    next.skeleton.push_back({"", above, skeleton[joint].position});
    next.candidates.push_back(candidates[joint]);
  }
  for (Candidate& candidate : next.candidates)
    candidate.twin = candidate.twin < 0 || isGone[candidate.twin] ? -1 : heirs[candidate.twin];
  for (Anchor& point : next.points) point = handedOn(point, heirs);
  *this = std::move(next);
}

}  // namespace marrow
