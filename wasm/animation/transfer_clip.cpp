#include "animation/transfer_clip.h"

#include <algorithm>

#include "pose/pose.h"
#include "pose/twist.h"

namespace marrow {

using Eigen::Quaternionf;

Rotations rotationsAt(const Clip& clip, std::span<const std::string> names, size_t key) {
  Rotations rotations;
  for (const std::string& name : names) {
    const auto track = clip.rotations.find(name);
    rotations.push_back(track == clip.rotations.end() ? Quaternionf::Identity() : track->second[key]);
  }
  return rotations;
}

Clip transferClip(const Clip& clip, const Skeleton& before, std::span<const int> sources,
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
        before, {rotationsAt(clip, names, key), clip.offsets.empty() ? Vec3::Zero() : clip.offsets[key]});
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
    keys.push_back(toLocalRotations(rig.skeleton, rotations));
    carried.offsets.emplace_back(placement * posture.at(sources[0]) -
                                 Posture(rig.skeleton, {keys.back()}).at(hips));
  }
  setRotationTracksWithTwists(carried, rig.skeleton, keys);
  return carried;
}

}  // namespace marrow
