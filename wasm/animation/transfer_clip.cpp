#include "animation/transfer_clip.h"

#include <algorithm>

#include "pose/pose.h"
#include "pose/twist.h"

namespace marrow {

using Eigen::Quaternionf;

namespace {

// Of a similarity transform.
Quaternionf turnOf(const Eigen::Affine3d& motion) {
  return Eigen::Quaterniond(motion.linear() / motion.linear().col(0).norm()).cast<float>();
}

Quaternionf meanRotation(const Posture& posture, const Influences& joints) {
  const Quaternionf& strongest = posture.rotation(joints.strongest().joint);
  Eigen::Vector4f sum = Eigen::Vector4f::Zero();
  for (const auto& [joint, share] : joints.all())
    sum += std::copysign(share, posture.rotation(joint).dot(strongest)) * posture.rotation(joint).coeffs();
  return Quaternionf(sum.normalized());
}

// Each old joint's tracks go to the first new joint that mostly moves as it does.
void transferStretches(const Clip& clip, const Skeleton& before, const Skeleton& after,
                       const Succession& succession, Clip& carried) {
  const std::vector<std::string> oldNames = trackNames(before);
  const std::vector<std::string> names = trackNames(after);
  std::vector<bool> isTaken(before.size());
  for (size_t joint = 0; joint < after.size(); ++joint) {
    if (succession.sources[joint].all().empty()) continue;
    const int source = succession.sources[joint].strongest().joint;
    if (isTaken[source]) continue;
    isTaken[source] = true;
    const auto toNewAxes = [&](size_t mover) -> Eigen::Matrix3f {
      return after[joint].rotation.conjugate() * succession.motions[mover].linear().cast<float>() *
             before[source].rotation;
    };
    if (clip.shifts.contains(oldNames[source])) {
      // A joint slides in its parent's space.
      const Eigen::Matrix3f axes = toNewAxes(after[joint].parent < 0 ? joint : after[joint].parent);
      for (const Vec3& shift : clip.shifts.at(oldNames[source]))
        carried.shifts[names[joint]].emplace_back(axes * shift);
    }
    if (clip.scales.contains(oldNames[source])) {
      const Eigen::Matrix3f shares = toNewAxes(joint).rowwise().normalized().cwiseAbs2();
      for (const Vec3& scale : clip.scales.at(oldNames[source]))
        carried.scales[names[joint]].emplace_back(shares * scale);
    }
  }
}

}  // namespace

Rotations rotationsAt(const Clip& clip, std::span<const std::string> names, size_t key) {
  Rotations rotations;
  for (const std::string& name : names) {
    const auto track = clip.rotations.find(name);
    rotations.push_back(track == clip.rotations.end() ? Quaternionf::Identity() : track->second[key]);
  }
  return rotations;
}

Succession successionOf(const FinishedRig& rig, std::span<const int> sources) {
  const Move move = rig.move.value_or(Move());
  Succession succession{
      {}, {}, move.placement, static_cast<int>(std::ranges::find(rig.sources, 0) - rig.sources.begin())};
  for (const int source : rig.sources) {
    succession.sources.push_back(source < 0 ? Influences() : Influences::only(sources[source]));
    succession.motions.push_back(source < 0 ? move.placement : move.ofJoint(source));
  }
  return succession;
}

Clip transferClip(const Clip& clip, const Skeleton& before, const Skeleton& after,
                  const Succession& succession) {
  const Eigen::Affine3f placement = succession.placement.cast<float>();
  const Quaternionf placed = turnOf(succession.placement);
  const std::vector<std::string> names = trackNames(before);
  const int oldHips = succession.sources[succession.hips].strongest().joint;
  const Vec3 hips =
      (succession.motions[succession.hips].inverse() * after[succession.hips].position.cast<double>())
          .cast<float>();

  Clip carried{clip.name, clip.times, {}, {}, clip.shapes, clip.loops, {}, {}, clip.origin, clip.contacts};
  if (clip.speed) carried.speed = *clip.speed * placement.linear().col(0).norm();
  std::vector<Rotations> keys;
  for (size_t key = 0; key < clip.times.size(); ++key) {
    const Posture posture(
        before, {rotationsAt(clip, names, key), clip.offsets.empty() ? Vec3::Zero() : clip.offsets[key]});
    Rotations rotations;
    for (const Joint& joint : after) {
      const Influences& sources = succession.sources[rotations.size()];
      if (sources.all().empty()) {
        rotations.push_back(joint.parent < 0 ? Quaternionf::Identity()
                                             : Quaternionf(rotations[joint.parent]));
      } else {
        rotations.push_back(placed * meanRotation(posture, sources) *
                            turnOf(succession.motions[rotations.size()]).conjugate());
      }
    }
    keys.push_back(toLocalRotations(after, rotations));
    const Vec3 moved = posture.at(oldHips) + posture.rotation(oldHips) * (hips - before[oldHips].position);
    carried.offsets.emplace_back(placement * moved - Posture(after, {keys.back()}).at(succession.hips));
  }
  setRotationTracksWithTwists(carried, after, keys);
  transferStretches(clip, before, after, succession, carried);
  return carried;
}

}  // namespace marrow
