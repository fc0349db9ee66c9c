#pragma once

#include "animation/footing.h"
#include "animation/moves/backbone.h"
#include "animation/moves/routine.h"

namespace marrow {

// Fits a move to any body but a humanoid.
class CreaturePoser {
 public:
  CreaturePoser(const Actor& actor, float armSpacing);

  // The keyframe comes in the neutral pose.
  void pose(Keyframe& keyframe, const Moment& now) const;

 private:
  [[nodiscard]] Vec3 homeOf(const Leg& leg, float sweep) const;
  [[nodiscard]] std::string trackOf(const Leg& leg) const;
  [[nodiscard]] float findGraze() const;
  void poseTrunk(Posture& posture, const Moment& now, float graze) const;
  void poseLegless(Posture& posture, const Moment& now) const;
  void poseHead(Posture& posture, const Moment& now, float graze) const;
  void poseArms(Posture& posture, const Moment& now) const;

  const Actor& actor_;
  float armSpacing_;
  Backbone backbone_;
  float unit_;
  int ranks_ = 0;
  float front_ = -1;  // of the hips, along the body
  float back_ = 1;
  float height_ = 0;  // their mean
  float rise_ = 0;    // that takes a belly off the floor
  float graze_ = 0;   // how far it must stoop, of all that it can, for its mouth to reach the floor
};

}  // namespace marrow
