#include "motion/clip.h"

#include <algorithm>

#include "motion/taken_names.h"
#include "motion/twist.h"

namespace marrow {

std::vector<std::string> trackNames(const Skeleton& skeleton) {
  TakenNames taken;
  std::vector<std::string> names;
  for (const Joint& joint : skeleton) names.push_back(taken.take(joint.name, '#'));
  return names;
}

Rotations turnsOf(const Skeleton& skeleton, const Rotations& rotations) {
  Rotations turns;
  for (const Joint& joint : skeleton) {
    const Eigen::Quaternionf carried =
        joint.parent < 0 ? joint.rotation : rotations[joint.parent] * joint.rotation;
    turns.push_back(carried.conjugate() * rotations[turns.size()] * joint.rotation);
  }
  return turns;
}

void setTurns(Clip& clip, const Skeleton& skeleton, std::span<const Rotations> keys) {
  const std::vector<std::string> names = trackNames(skeleton);
  for (size_t joint = 0; joint < skeleton.size(); ++joint) {
    if (std::ranges::all_of(keys, [&](const Rotations& key) { return key[joint].vec().isZero(2e-6f); }))
      continue;
    Rotations& track = clip.rotations[names[joint]];
    for (const Rotations& key : keys) {
      Eigen::Quaternionf turn = key[joint].normalized();
      // Some players blend the four numbers as they are, and would take the long way round.
      if ((track.empty() ? turn.w() : turn.dot(track.back())) < 0) turn.coeffs() *= -1;
      track.push_back(turn);
    }
  }
}

void setTurnsWithTwists(Clip& clip, const Skeleton& skeleton, std::span<Rotations> keys) {
  const std::vector<Twist> twists = findTwists(skeleton);
  for (Rotations& key : keys) driveTwists(skeleton, twists, key);
  setTurns(clip, skeleton, keys);
}

}  // namespace marrow
