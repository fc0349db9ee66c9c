#include "animation/clip.h"

#include <algorithm>

#include "pose/twist.h"

namespace marrow {

Rotations toLocalRotations(const Skeleton& skeleton, const Rotations& rotations) {
  Rotations localRotations;
  for (const Joint& joint : skeleton) {
    const Eigen::Quaternionf carried =
        joint.parent < 0 ? joint.rotation : rotations[joint.parent] * joint.rotation;
    localRotations.push_back(carried.conjugate() * rotations[localRotations.size()] * joint.rotation);
  }
  return localRotations;
}

void setRotationTracks(Clip& clip, const Skeleton& skeleton, std::span<const Rotations> keys) {
  const std::vector<std::string> names = trackNames(skeleton);
  for (size_t joint = 0; joint < skeleton.size(); ++joint) {
    if (std::ranges::all_of(keys, [&](const Rotations& key) { return key[joint].vec().isZero(2e-6f); }))
      continue;
    Rotations& track = clip.rotations[names[joint]];
    for (const Rotations& key : keys) {
      Eigen::Quaternionf rotation = key[joint].normalized();
      // Some players interpolate quaternion components directly, and would take the long way round.
      if ((track.empty() ? rotation.w() : rotation.dot(track.back())) < 0) rotation.coeffs() *= -1;
      track.push_back(rotation);
    }
  }
}

void setRotationTracksWithTwists(Clip& clip, const Skeleton& skeleton, std::span<Rotations> keys) {
  const std::vector<Twist> twists = findTwists(skeleton);
  for (Rotations& key : keys) driveTwists(skeleton, twists, key);
  setRotationTracks(clip, skeleton, keys);
}

}  // namespace marrow
