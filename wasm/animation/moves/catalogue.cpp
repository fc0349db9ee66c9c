#include "animation/moves/catalogue.h"

#include <numeric>

#include "animation/carrying.h"
#include "animation/follow_through.h"
#include "animation/gestures.h"
#include "animation/moves/backbone.h"
#include "animation/moves/creature.h"
#include "animation/moves/humanoid.h"
#include "animation/moves/legless.h"
#include "geometry/error.h"

namespace marrow {
namespace {

// Of a leg, for the vertices that the hull leaves out.
constexpr float kFloorGap = 1.2e-3f;
// A walking body holds its tail off the floor.
constexpr float kTailGap = 0.08f;

struct Motion {
  std::string name;
  PoseSequence (*makeLoop)(const Actor&);
};

std::vector<Motion> repertoireOf(const Actor& actor) {
  std::vector<Motion> motions;
  const auto add = [&](bool suits, const char* name, PoseSequence (*makeLoop)(const Actor&)) {
    if (suits) motions.push_back({name, makeLoop});
  };
  const auto has = [&](LimbKind kind) { return !actor.limbs(kind).empty(); };
  const bool isPerson = actor.roles && actor.legs.size() == 2;
  const bool hasLegs = !actor.legs.empty();
  const Backbone backbone(actor);
  const bool isSupple = !isPerson && backbone.bones().size() >= 3;
  const bool isSerpent = backbone.isSerpent();

  add(hasLegs, "walk", isPerson ? humanoid::walk : creature::walk);
  add(!hasLegs && isSerpent, "slither", legless::slither);
  add(has(LimbKind::Wing), "fly", legless::fly);
  add(hasLegs ? isSupple && has(LimbKind::Tail) && creature::sprawls(actor)
              : isSupple || has(LimbKind::Tentacle),
      "swim", legless::swim);
  add(!hasLegs && !isSerpent && isSupple, "slither", legless::slither);
  add(true, "idle", isPerson ? humanoid::idle : creature::idle);
  add(hasLegs, "run", isPerson ? humanoid::run : creature::run);
  add(isPerson, "jump", humanoid::jump);
  add(isPerson, "wave", humanoid::wave);
  add(true, "range", isPerson ? humanoid::range : creature::range);
  return motions;
}

Posture halfway(const Posture& from, const Posture& to) {
  Pose pose = from.pose();
  for (size_t joint = 0; joint < pose.rotations.size(); ++joint)
    pose.rotations[joint] = pose.rotations[joint].slerp(0.5f, to.pose().rotations[joint]);
  pose.offset = (pose.offset + to.pose().offset) / 2;
  return {from.skeleton(), std::move(pose)};
}

// Nothing may end under the floor, and the feet that are down must end on it.
void ground(const Actor& actor, PoseSequence& sequence, const std::vector<bool>& isDriven) {
  std::vector<int> all(actor.rest.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<int> body = all;
  if (!sequence.keyframes[0].feet.empty()) {
    for (const Leg& leg : actor.legs)
      std::erase_if(body, [&](int joint) { return carries(actor.rest, leg.hip(), joint); });
  }
  const bool walks = !sequence.keyframes[0].feet.empty() && !sequence.keyframes.back().travel.isZero(0);
  crouchToReach(actor, sequence);
  if (walks) {
    stopSlipping(actor, sequence);
    crouchToReach(actor, sequence);
  }
  for (Keyframe& keyframe : sequence.keyframes)
    liftLooseParts(actor, keyframe.posture, walks ? kTailGap * actor.legLength() : 0);
  clearFloor(actor, sequence, body);
  for (Keyframe& keyframe : sequence.keyframes) softenSwings(actor, keyframe);
  if (walks) stopSlipping(actor, sequence);
  for (Keyframe& keyframe : sequence.keyframes) plantFeet(actor, keyframe);
  swingCloth(actor, sequence, isDriven);
  clearFloor(actor, sequence, all);

  // Between keys a foot moves on an arc, which dips a little.
  float lowest = 0;
  for (size_t keyframe = 1; keyframe < sequence.keyframes.size(); ++keyframe)
    lowest = std::min(lowest, actor.hull.lowest(halfway(sequence.keyframes[keyframe - 1].posture,
                                                        sequence.keyframes[keyframe].posture),
                                                all));
  for (Keyframe& keyframe : sequence.keyframes)
    keyframe.posture.shift({0, kFloorGap * actor.legLength() - 1.2f * lowest, 0});
}

}  // namespace

std::vector<std::string> motionsFor(const Actor& actor) {
  std::vector<std::string> names;
  for (const Motion& motion : repertoireOf(actor)) names.push_back(motion.name);
  return names;
}

Clip makeMotion(const Actor& actor, const std::string& name, const MotionOptions& options) {
  const std::vector<Motion> motions = repertoireOf(actor);
  const auto motion = std::ranges::find(motions, name, &Motion::name);
  if (motion == motions.end()) {
    std::string list;
    for (const Motion& other : motions) list += (list.empty() ? "" : ", ") + other.name;
    throw Error("WRONG_BODY", "Its limbs do not suit the motion " + name + ". Choose among " + list + ".");
  }
  PoseSequence sequence = motion->makeLoop(actor);
  if (name != "range") carryProps(actor, sequence, name == "wave" ? Side::Right : Side::Centre);
  for (Keyframe& keyframe : sequence.keyframes) spaceArms(actor, keyframe.posture, options.armSpacing);
  // In these motions the tail is driven, so it gets no follow-through.
  std::vector<bool> isDriven(actor.rest.size());
  if (name == "swim" || name == "slither") {
    const Backbone backbone(actor);
    for (const Backbone::Bone& bone : backbone.bones()) isDriven[bone.joint] = true;
  }
  followThrough(actor, sequence, isDriven);
  ground(actor, sequence, isDriven);
  return toClip(actor, std::move(sequence), name, options);
}

}  // namespace marrow
