// Both bodies are first put in their neutral poses, so a rotation away from neutral means the same for each.
#include "animation/retarget/retarget.h"

#include <numeric>
#include <utility>

#include "animation/carrying.h"
#include "animation/follow_through.h"
#include "animation/gestures.h"
#include "animation/puppet.h"
#include "animation/retarget/bone_map.h"
#include "animation/retarget/contacts.h"
#include "animation/retarget/travel.h"
#include "geometry/shortest_arc.h"
#include "pose/angles.h"
#include "pose/curves.h"
#include "pose/unique_names.h"
#include "rig/neutral.h"
#include "volume/solid.h"

namespace marrow {
namespace {

using Eigen::Quaternionf;

constexpr float kSameRotation = 4;  // degrees, between the ends of a loop

// Afterwards, rotations are from the neutral pose and positions are in canonical space.
void toCanonical(const Actor& source, Take& take) {
  const Quaternionf axes = Quaternionf(source.canonical.axes).normalized();
  for (Snapshot& frame : take.frames) {
    for (size_t joint = 0; joint < frame.rotations.size(); ++joint) {
      frame.rotations[joint] =
          (axes.conjugate() * frame.rotations[joint] * axes * source.neutral[joint].conjugate()).normalized();
      frame.positions[joint] = source.canonical.enter(frame.positions[joint]);
    }
  }
}

void mirror(const Actor& source, Take& take) {
  for (Snapshot& frame : take.frames) {
    const Snapshot own = frame;
    for (size_t joint = 0; joint < own.rotations.size(); ++joint) {
      const int twin = source.parts.twins[joint];
      frame.rotations[joint].coeffs() =
          own.rotations[twin].coeffs().cwiseProduct(Eigen::Vector4f(1, -1, -1, 1));
      frame.positions[joint] = reflected(own.positions[twin]);
    }
  }
}

// A straight limb does not show how it is rolled, but the way that it bends in the motion does.
void alignHinge(const Actor& source, const std::array<int, 3>& limb, const Vec3& hinge,
                std::span<Take> takes) {
  const auto [upper, lower, end] = limb;
  if (end < 0) return;
  const Vec3 along = (source.at(lower) - source.at(upper)).normalized();
  Vec3 shown = 0.05f * hinge;
  for (const Take& take : takes) {
    for (const auto& [rotations, at] : take.frames) {
      const Vec3 bend = (at[lower] - at[upper]).normalized().cross((at[end] - at[lower]).normalized());
      shown += rotations[upper].conjugate() * bend * bend.squaredNorm() / take.frames.size();
    }
  }
  const Quaternionf rolled(
      Eigen::AngleAxisf(std::atan2(hinge.cross(shown).dot(along), hinge.dot(shown)), along));
  for (Take& take : takes) {
    for (Snapshot& frame : take.frames) {
      frame.rotations[upper] *= rolled;
      frame.rotations[lower] *= rolled;
    }
  }
}

void alignHinges(const Actor& source, std::span<Take> takes) {
  if (!source.roles || hasStandardAxes(source.bind, *source.roles)) return;
  for (const Side side : {Side::Left, Side::Right}) {
    const auto role = [&](const char* bone) { return source.role(prefixOf(side) + bone); };
    alignHinge(source, {role("Arm"), role("ForeArm"), role("Hand")}, -signOf(side) * Vec3::UnitY(), takes);
    alignHinge(source, {role("UpLeg"), role("Leg"), role("Foot")}, Vec3::UnitX(), takes);
  }
}

// Linear skinning pinches a joint that twists far, so the elbow and the wrist share a large twist.
void shareTwist(const Actor& actor, Posture& posture, int forearm, int hand) {
  if (hand < 0 || !carries(actor.rest, forearm, hand)) return;
  const Vec3 along = (actor.at(hand) - actor.at(forearm)).normalized();
  const auto twistOf = [&](int joint) { return twistAbout(posture.bend(joint), along) / kDegree; };
  const float most = std::max(std::abs(twistOf(forearm)), std::abs(twistOf(hand)));
  // Near a half turn, the direction of the twist is ambiguous.
  const float share = ease(most, 35, 95) * ease(most, 180, 155);
  const Quaternionf held = posture.rotation(hand);
  posture.setBend(
      forearm, posture.bend(forearm) * rotationAbout(along, share * (twistOf(hand) - twistOf(forearm)) / 2));
  posture.setRotation(hand, held);
}

bool closes(const Take& take) {
  const Rotations& first = take.frames.front().rotations;
  return take.frames.size() > 2 &&
         std::ranges::equal(first, take.frames.back().rotations,
                            [](const Quaternionf& a, const Quaternionf& b) {
                              return a.angularDistance(b) < toRadians(kSameRotation);
                            });
}

class Retargeter {
 public:
  Retargeter(const Actor& source, const Actor& target, bool knowsFloor)
      : source_(source),
        target_(target),
        map_(mapBones(source, target)),
        knowsFloor_(knowsFloor),
        scale_(source.legs.empty() || target.legs.empty() ? 1 : target.legLength() / source.legLength()) {}

  [[nodiscard]] const std::vector<std::string>& unmapped() const { return map_.unmapped; }

  [[nodiscard]] Clip run(Take take, const MotionOptions& options) const {
    if (!knowsFloor_) setOnFloor(source_, take);
    startAtHome(source_, take);
    if (options.rootMotion) travelByFeet(source_, closes(take), take);
    const Vec3 standing = pelvisOf(source_, [&](int joint) { return source_.at(joint); });
    const Vec3 home = pelvisOf(target_, [&](int joint) { return target_.at(joint); });
    PoseSequence sequence{take.times, {}, closes(take)};
    for (const Snapshot& frame : take.frames) {
      Posture& posture = sequence.keyframes.emplace_back(Keyframe{copyPose(frame), {}}).posture;
      const Vec3 moved = pelvisOf(source_, [&](int joint) { return frame.positions[joint]; }) - standing;
      posture.shift(home + scale_ * moved - pelvisOf(target_, [&](int joint) { return posture.at(joint); }));
      if (!source_.roles || !target_.roles) copySteps(frame, posture);
      spaceArms(target_, posture, options.armSpacing);
    }
    copyContacts(source_, take, target_, map_.legs, sequence);
    separateTravel(target_, sequence);
    std::vector<bool> isDriven(target_.rest.size());
    for (const BoneMap::Link& link : map_.links) isDriven[link.joint] = true;
    keepGrips(target_, sequence);
    followThrough(target_, sequence, isDriven);
    swingCloth(target_, sequence, isDriven);
    keepAboveFloor(take, sequence);
    return toClip(target_, std::move(sequence), take.name, options);
  }

 private:
  [[nodiscard]] Posture copyPose(const Snapshot& frame) const {
    Posture posture = target_.stand();
    for (const Side side : {Side::Left, Side::Right}) {
      if (target_.roles) curlFingers(target_, posture, side, 18);
    }
    for (const BoneMap::Link& link : map_.links) {
      Quaternionf rotation = frame.rotations[link.from].slerp(link.share, frame.rotations[link.to]);
      if (link.next >= 0) {
        rotation = shortestArc(rotation * (target_.at(link.next) - target_.at(link.joint)),
                               frame.positions[link.sourceNext] - frame.positions[link.from]) *
                   rotation;
      }
      posture.setRotation(link.joint, rotation);
    }
    for (const Side side : {Side::Left, Side::Right})
      shareTwist(target_, posture, target_.role(prefixOf(side) + "ForeArm"),
                 target_.role(prefixOf(side) + "Hand"));
    return posture;
  }

  // Legs of different structure are matched by their foot positions alone.
  void copySteps(const Snapshot& frame, Posture& posture) const {
    const Quaternionf& body = posture.rotation(target_.parts.trunk.hips);
    for (size_t index = 0; index < map_.legs.size(); ++index) {
      if (map_.legs[index] < 0) continue;
      const Leg& leg = target_.legs[index];
      const Leg& other = source_.legs[map_.legs[index]];
      const Vec3 step = frame.positions[other.ankle()] - frame.positions[other.hip()] -
                        body * (source_.at(other.ankle()) - source_.at(other.hip()));
      const Quaternionf foot = posture.rotation(leg.ankle());
      reachWithLeg(
          posture, leg,
          posture.at(leg.hip()) + body * (target_.at(leg.ankle()) - target_.at(leg.hip())) + scale_ * step);
      if (leg.hasFoot) posture.setRotation(leg.ankle(), foot);
    }
  }

  // A bulkier body lies higher. A take that itself goes under the floor, as a swim does, is left there.
  void keepAboveFloor(const Take& take, PoseSequence& sequence) const {
    const auto dives = [&](const Snapshot& frame) {
      return pelvisOf(source_, [&](int joint) { return frame.positions[joint]; }).y() <
             -0.1f * source_.legLength();
    };
    if (std::ranges::any_of(take.frames, dives)) return;
    std::vector<int> body(target_.rest.size());
    std::iota(body.begin(), body.end(), 0);
    for (const LimbChain& limb : target_.parts.limbs) {
      if (limb.kind != LimbKind::Leg)
        std::erase_if(body, [&](int joint) { return carries(target_.rest, limb.joints[0], joint); });
    }
    for (Keyframe& keyframe : sequence.keyframes) liftLooseParts(target_, keyframe.posture);
    clearFloor(target_, sequence, body);
  }

  const Actor& source_;
  const Actor& target_;
  BoneMap map_;
  bool knowsFloor_;
  float scale_;
};

// With any stray feet and hands hung from their limbs.
void makePuppet(Recording& recording) {
  const Puppet puppet(recording.skeleton, {});
  recording.skeleton = puppet.skeleton();
  for (Take& take : recording.takes) {
    for (Snapshot& frame : take.frames) {
      Snapshot ordered;
      for (const int joint : puppet.sources()) {
        ordered.rotations.push_back(frame.rotations[joint]);
        ordered.positions.push_back(frame.positions[joint]);
      }
      frame = std::move(ordered);
    }
  }
}

}  // namespace

Retargeted retarget(Recording recording, const Actor& target, const MotionOptions& options) {
  makePuppet(recording);
  const Eigen::Matrix3f bodyFrame = standRecording(recording);
  const Actor source(recording.skeleton, bodyFrame);
  // A skeleton that hangs from the origin by its hips does not show where the floor is.
  const float lowest = bodyFrame.col(1).dot(source.canonical.origin) / source.canonical.unit;
  const Retargeter retargeter(
      source, target,
      recording.restsOnFloor && std::abs(lowest) < (recording.hasSkin ? 0.3f : 0.1f) * source.legLength());
  for (Take& take : recording.takes) toCanonical(source, take);
  alignHinges(source, recording.takes);
  Retargeted result{{}, retargeter.unmapped()};
  UniqueNames names;
  for (Take& take : recording.takes) {
    take.name = names.take(take.name, ' ');
    if (options.mirror) mirror(source, take);
    result.clips.push_back(retargeter.run(std::move(take), options));
  }
  return result;
}

}  // namespace marrow
