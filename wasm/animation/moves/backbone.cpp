#include "animation/moves/backbone.h"

#include "pose/curves.h"

namespace marrow {
namespace {

// The longest that leaves the trunk's hindmost joint, or none.
const LimbChain* tailOf(const Actor& actor, int rump) {
  const LimbChain* longest = nullptr;
  for (const LimbChain* tail : actor.limbs(LimbKind::Tail)) {
    if (carries(actor.rest, rump, tail->joints[0]) &&
        (longest == nullptr || tail->joints.size() > longest->joints.size()))
      longest = tail;
  }
  return longest;
}

}  // namespace

Backbone::Backbone(const Actor& actor) {
  const Trunk& trunk = actor.parts.trunk;
  std::vector<int> fore{trunk.hips};
  fore.insert(fore.end(), trunk.spine.begin(), trunk.spine.end());
  fore.insert(fore.end(), trunk.neck.begin(), trunk.neck.end());
  if (trunk.head >= 0) fore.push_back(trunk.head);
  std::vector<int> aft = trunk.rear;
  if (const LimbChain* tail = tailOf(actor, aft.empty() ? trunk.hips : aft.back()))
    aft.insert(aft.end(), tail->joints.begin(), tail->joints.end());

  // Stations are first counted backward from the hips. The last bone either way continues the one before.
  const auto follow = [&](const std::vector<int>& joints, size_t inTrunk, float sign, float station) {
    Vec3 bone(0, 0, -1e-3f * sign);
    for (size_t index = 0; index < joints.size() && actor.rest[joints[index]].deforms; ++index) {
      if (index + 1 < joints.size()) bone = actor.at(joints[index + 1]) - actor.at(joints[index]);
      bones_.push_back({joints[index], actor.at(joints[index]) + bone / 2, -sign * bone,
                        station + sign * bone.norm() / 2, index < inTrunk});
      station += sign * bone.norm();
    }
    return station;
  };
  const float front = follow(fore, 1 + trunk.spine.size(), -1, 0);
  const float back =
      aft.empty() ? 0 : follow(aft, trunk.rear.size(), 1, (actor.at(aft[0]) - actor.at(trunk.hips)).norm());
  length_ = std::max(back - front, 1e-3f);
  for (Bone& bone : bones_) {
    bone.station = (bone.station - front) / length_;
    // A bone that stands nearly upright has no heading of its own.
    const bool isSteep = level(bone.forward).norm() < 0.4f * bone.forward.norm();
    const float before = headings_.empty() || (!aft.empty() && bone.joint == aft[0]) ? 0 : headings_.back();
    headings_.push_back(isSteep ? before : std::atan2(bone.forward.x(), bone.forward.z()) / toRadians(1));
  }

  Box body;
  for (const Vec3& point : actor.hull.pointsOf(actor.stand(), actor.below(trunk.hips))) body.extend(point);
  const auto has = [&](LimbKind kind) { return !actor.limbs(kind).empty(); };
  const float girth = isStraight() ? body.sizes().head<2>().maxCoeff() : body.sizes().minCoeff();
  isSerpent_ = !actor.roles && bones_.size() >= 3 && !has(LimbKind::Wing) && !has(LimbKind::Tentacle) &&
               (has(LimbKind::Fin) ? 9 : 5) * girth < length_;
}

std::vector<int> Backbone::joints() const {
  std::vector<int> joints(bones_.size());
  std::ranges::transform(bones_, joints.begin(), &Bone::joint);
  return joints;
}

bool Backbone::isStraight() const {
  return std::ranges::all_of(headings_, [](float heading) { return std::abs(heading) < 20; });
}

Vec3 Backbone::middleOf(const Posture& posture, bool trunkOnly) const {
  Vec3 sum = Vec3::Zero();
  float total = 1e-9f;
  for (const Bone& bone : bones_) {
    if (trunkOnly && !bone.isTrunk) continue;
    const Vec3 offset = bone.middle - posture.skeleton()[bone.joint].position;
    sum += bone.forward.norm() * (posture.at(bone.joint) + posture.rotation(bone.joint) * offset);
    total += bone.forward.norm();
  }
  return sum / total;
}

void Backbone::poseTrunk(Posture& posture,
                         const std::function<Eigen::Quaternionf(const Vec3& position)>& rotation) const {
  const Vec3 before = middleOf(posture, true);
  for (const Bone& bone : bones_) {
    if (bone.isTrunk) posture.setRotation(bone.joint, rotation(bone.middle));
  }
  posture.shift(before - middleOf(posture, true));
}

void Backbone::undulate(Posture& posture, float straighten,
                        const std::function<Vec3(float station)>& angles) const {
  const Vec3 before = middleOf(posture, false);
  for (size_t bone = 0; bone < bones_.size(); ++bone) {
    const Vec3 own = angles(bones_[bone].station);
    posture.setRotation(bones_[bone].joint, yaw(own.y() + (1 - straighten) * headings_[bone]) *
                                                pitch(own.x()) * roll(own.z()) * yaw(-headings_[bone]));
  }
  posture.shift(level(before - middleOf(posture, false)));
}

}  // namespace marrow
