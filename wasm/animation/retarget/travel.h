#pragma once

#include "animation/footing.h"
#include "animation/retarget/recording.h"

// Root motion: where a take starts, and how far its body travels. Takes are in canonical space.
namespace marrow {

// Between the hips of its legs, which no choice of a root joint changes.
template <class Place>
Vec3 pelvisOf(const Actor& actor, const Place& place) {
  if (actor.legs.empty()) return place(actor.parts.trunk.hips);
  Vec3 sum = Vec3::Zero();
  for (const Leg& leg : actor.legs) sum += place(leg.hip());
  return sum / actor.legs.size();
}

// A file may store its skeleton anywhere. A take that starts far from it starts there instead.
void startAtHome(const Actor& source, Take& take);

// Gives a take that steps in place the travel that keeps its planted feet still.
void travelByFeet(const Actor& source, bool loops, Take& take);

// Takes the travel of a body that steps out of its postures, and leaves its sway. A fall or a lunge over
// planted feet keeps its shift.
void separateTravel(const Actor& actor, PoseSequence& sequence);

}  // namespace marrow
