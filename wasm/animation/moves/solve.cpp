#include "animation/moves/solve.h"

#include <numeric>

#include "animation/carrying.h"
#include "animation/follow_through.h"
#include "animation/key_reduction.h"
#include "animation/moves/creature.h"
#include "animation/moves/humanoid.h"
#include "animation/moves/physique.h"
#include "animation/moves/stepping.h"
#include "pose/curves.h"

namespace marrow {
namespace {

// Of a leg, for the vertices that the hull leaves out.
constexpr float kFloorGap = 1.6e-3f;
// A walking body holds its tail off the floor.
constexpr float kTailGap = 0.08f;
// Of the body's size: how far dropping keys may move what a joint carries.
constexpr float kLegError = 5e-4f;
constexpr float kOtherError = 2.5e-3f;
constexpr float kSwingError = 0.01f;

PoseSequence poseAll(const Actor& actor, const Routine& routine, const auto& poser) {
  PoseSequence sequence{routine.times, {}, routine.loops};
  sequence.settles = !routine.loops;
  for (size_t frame = 0; frame < routine.times.size(); ++frame) {
    const Moment now(routine, frame);
    Keyframe& keyframe = sequence.keyframes.emplace_back(
        Keyframe{actor.stand(), {}, travelAt(now, unitOf(actor)), now.number("turn")});
    poser.pose(keyframe, now);
    for (const Side side : {Side::Left, Side::Right}) {
      carryProp(actor, keyframe.posture, side, 1 - now.number(trackPrefix(side) + "wields"),
                ease(now.vector(trackPrefix(side) + "aim").norm(), 1, 0));
    }
  }
  return sequence;
}

Posture halfway(const Posture& from, const Posture& to) {
  Pose pose = from.pose();
  for (size_t joint = 0; joint < pose.rotations.size(); ++joint)
    pose.rotations[joint] = pose.rotations[joint].slerp(0.5f, to.pose().rotations[joint]);
  pose.offset = (pose.offset + to.pose().offset) / 2;
  return {from.skeleton(), std::move(pose)};
}

// Nothing may end under the floor, and the feet that are down must end on it.
void ground(const Actor& actor, PoseSequence& sequence, bool walks, const std::vector<bool>& isDriven) {
  std::vector<int> all(actor.rest.size());
  std::iota(all.begin(), all.end(), 0);
  for (const Side side : {Side::Left, Side::Right}) std::erase(all, propIn(actor, side));
  std::vector<int> body = all;
  if (!sequence.keyframes[0].feet.empty()) {
    for (const Leg& leg : actor.legs)
      std::erase_if(body, [&](int joint) { return carries(actor.rest, leg.hip(), joint); });
  }
  crouchToReach(actor, sequence);
  if (walks) {
    stopSlipping(actor, sequence);
    crouchToReach(actor, sequence);
  }
  for (Keyframe& keyframe : sequence.keyframes)
    liftLooseParts(actor, keyframe.posture, walks ? kTailGap * actor.legLength() : 0);
  liftHands(actor, sequence);
  clearFloor(actor, sequence, body);
  for (Keyframe& keyframe : sequence.keyframes) softenSwings(actor, keyframe);
  if (walks) stopSlipping(actor, sequence);
  for (Keyframe& keyframe : sequence.keyframes) plantFeet(actor, keyframe);
  swingCloth(actor, sequence, isDriven);
  for (Keyframe& keyframe : sequence.keyframes) liftCloth(actor, keyframe.posture);
  // A knee on the floor raises the body, and the feet then go back down.
  clearFloor(actor, sequence, all);
  for (Keyframe& keyframe : sequence.keyframes) {
    if (!walks) plantFeet(actor, keyframe);
  }
  if (!walks) clearFloor(actor, sequence, all);

  // Between keys a stepping foot moves on an arc, which dips a little.
  float lowest = 0;
  for (size_t keyframe = 1; walks && keyframe < sequence.keyframes.size(); ++keyframe)
    lowest = std::min(lowest, actor.hull.lowest(halfway(sequence.keyframes[keyframe - 1].posture,
                                                        sequence.keyframes[keyframe].posture),
                                                all));
  for (Keyframe& keyframe : sequence.keyframes)
    keyframe.posture.shift({0, kFloorGap * actor.legLength() - 1.2f * lowest, 0});
}

// Makes each track a few straight pieces, so that a file can leave most of its keys out.
void straightenTracks(const Actor& actor, Clip& clip) {
  const std::vector<std::string> names = trackNames(actor.bind);
  for (int joint = 0; joint < std::ssize(names); ++joint) {
    const auto track = clip.rotations.find(names[joint]);
    if (track == clip.rotations.end()) continue;
    float reach = 0.03f;
    for (const int below : actor.below(joint))
      reach = std::max(reach, (actor.at(below) - actor.at(joint)).norm());
    const auto bears = [&](const Leg& leg) {
      return carries(actor.rest, joint, leg.ankle()) || carries(actor.rest, leg.ankle(), joint);
    };
    const bool isOnFloor = actor.legs.empty() || std::ranges::any_of(actor.legs, bears);
    const auto swings = [&](const LimbChain& limb) {
      return limb.swings && limb.kind == LimbKind::Other && std::ranges::count(limb.joints, joint) > 0;
    };
    const float free = std::ranges::any_of(actor.parts.limbs, swings) ? kSwingError : kOtherError;
    straighten(clip.times, track->second, (isOnFloor ? kLegError : free) / reach);
  }
}

}  // namespace

Clip solveMove(const Actor& actor, const Routine& routine, const MotionOptions& options) {
  PoseSequence sequence = actor.roles && actor.legs.size() == 2
                              ? poseAll(actor, routine, HumanoidPoser(actor, options.armSpacing))
                              : poseAll(actor, routine, CreaturePoser(actor, options.armSpacing));
  keepGrips(actor, sequence);
  // A tail that is part of a wave gets no follow-through.
  std::vector<bool> isDriven(actor.rest.size());
  if (routine.tracks.contains("wave")) {
    for (const int joint : Backbone(actor).joints()) isDriven[joint] = true;
  }
  followThrough(actor, sequence, isDriven);
  ground(actor, sequence, routine.gait.has_value() && !actor.legs.empty(), isDriven);
  Clip clip = toClip(actor, std::move(sequence), routine.name, options);
  straightenTracks(actor, clip);
  return clip;
}

}  // namespace marrow
