#include "motion/repertoire.h"

#include <numeric>

#include "geometry/error.h"
#include "motion/backbone.h"
#include "motion/creature_motions.h"
#include "motion/follow_through.h"
#include "motion/gestures.h"
#include "motion/humanoid_motions.h"
#include "motion/legless_motions.h"

namespace marrow {
namespace {

// Of a leg, for the vertices that the hull leaves out.
constexpr float kFloorGap = 1.2e-3f;
// A walker carries its tail, and does not drag it.
constexpr float kTailGap = 0.08f;

struct Motion {
  std::string name;
  Performance (*perform)(const Actor&);
};

std::vector<Motion> repertoireOf(const Actor& actor) {
  std::vector<Motion> motions;
  const auto add = [&](bool suits, const char* name, Performance (*perform)(const Actor&)) {
    if (suits) motions.push_back({name, perform});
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
  for (size_t joint = 0; joint < pose.turns.size(); ++joint)
    pose.turns[joint] = pose.turns[joint].slerp(0.5f, to.pose().turns[joint]);
  pose.offset = (pose.offset + to.pose().offset) / 2;
  return {from.skeleton(), std::move(pose)};
}

// Nothing may end under the floor, and the feet that are down must end on it.
void ground(const Actor& actor, Performance& performance) {
  std::vector<int> all(actor.rest.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<int> body = all;
  if (!performance.beats[0].feet.empty()) {
    for (const Leg& leg : actor.legs)
      std::erase_if(body, [&](int joint) { return carries(actor.rest, leg.hip(), joint); });
  }
  const bool walks = !performance.beats[0].feet.empty() && !performance.beats.back().travel.isZero(0);
  crouchToReach(actor, performance);
  if (walks) {
    stopSlipping(actor, performance);
    crouchToReach(actor, performance);
  }
  for (Beat& beat : performance.beats)
    liftLooseParts(actor, beat.posture, walks ? kTailGap * actor.legLength() : 0);
  clearFloor(actor, performance, body);
  for (Beat& beat : performance.beats) softenSwings(actor, beat);
  if (walks) stopSlipping(actor, performance);
  for (Beat& beat : performance.beats) plantFeet(actor, beat);
  clearFloor(actor, performance, all);

  // Between keys a foot moves on an arc, which dips a little.
  float lowest = 0;
  for (size_t beat = 1; beat < performance.beats.size(); ++beat)
    lowest = std::min(
        lowest, actor.hull.lowest(
                    halfway(performance.beats[beat - 1].posture, performance.beats[beat].posture), all));
  for (Beat& beat : performance.beats)
    beat.posture.shift({0, kFloorGap * actor.legLength() - 1.2f * lowest, 0});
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
  Performance performance = motion->perform(actor);
  for (Beat& beat : performance.beats) spaceArms(actor, beat.posture, options.armSpacing);
  // In these the tail is the motor.
  std::vector<bool> isDriven(actor.rest.size());
  if (name == "swim" || name == "slither") {
    const Backbone backbone(actor);
    for (const Backbone::Bone& bone : backbone.bones()) isDriven[bone.joint] = true;
  }
  followThrough(actor, performance, isDriven);
  ground(actor, performance);
  return toClip(actor, std::move(performance), name, options);
}

}  // namespace marrow
