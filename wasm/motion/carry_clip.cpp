#include "motion/carry_clip.h"

#include <algorithm>

#include "motion/pose.h"
#include "motion/twist.h"

namespace marrow {

using Eigen::Quaternionf;

Rotations turnsAt(const Clip& clip, std::span<const std::string> names, size_t key) {
  Rotations turns;
  for (const std::string& name : names) {
    const auto track = clip.rotations.find(name);
    turns.push_back(track == clip.rotations.end() ? Quaternionf::Identity() : track->second[key]);
  }
  return turns;
}

Clip carryClip(const Clip& clip, const Skeleton& before, std::span<const int> sources,
               const FinishedRig& rig) {
  const Move move = rig.move.value_or(Move());
  const Eigen::Affine3f placement = move.placement.cast<float>();
  const Quaternionf placed(Eigen::Matrix3f(placement.linear() / placement.linear().col(0).norm()));
  const std::vector<std::string> names = trackNames(before);
  const auto hips = static_cast<int>(std::ranges::find(rig.sources, 0) - rig.sources.begin());

  Clip carried{clip.name, clip.times, {}, {}, clip.shapes, clip.loops};
  std::vector<Rotations> keys;
  for (size_t key = 0; key < clip.times.size(); ++key) {
    const Posture posture(
        before, {turnsAt(clip, names, key), clip.offsets.empty() ? Vec3::Zero() : clip.offsets[key]});
    Rotations rotations;
    for (const Joint& joint : rig.skeleton) {
      const int source = rig.sources[rotations.size()];
      if (source < 0) {
        rotations.push_back(joint.parent < 0 ? Quaternionf::Identity()
                                             : Quaternionf(rotations[joint.parent]));
        continue;
      }
      const Quaternionf rested = move.pose.empty()
                                     ? Quaternionf::Identity()
                                     : Eigen::Quaterniond(move.pose[source].data()).cast<float>();
      rotations.push_back(placed * posture.rotation(sources[source]) * (placed * rested).conjugate());
    }
    keys.push_back(turnsOf(rig.skeleton, rotations));
    carried.offsets.emplace_back(placement * posture.at(sources[0]) -
                                 Posture(rig.skeleton, {keys.back()}).at(hips));
  }
  setTurnsWithTwists(carried, rig.skeleton, keys);
  return carried;
}

}  // namespace marrow
