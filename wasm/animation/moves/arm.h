#pragma once

#include "animation/actor.h"
#include "animation/moves/routine.h"

namespace marrow {

// Poses one of a humanoid's arms from where its hand is to go, and keeps it out of the body and the floor.
class ArmPoser {
 public:
  ArmPoser(const Actor& actor, Side side);

  // The trunk and the head must be in place. `spacing` is degrees further from the body.
  void pose(Posture& posture, const Moment& now, float spacing) const;

 private:
  // An ellipsoid that goes with a joint.
  struct Lump {
    int joint = 0;
    Vec3 centre;  // from the joint
    Vec3 radii;
  };

  [[nodiscard]] float findHang() const;
  [[nodiscard]] Vec3 keptOut(const Posture& posture, Vec3 hand) const;
  void reach(Posture& posture, const Eigen::Quaternionf& chest, const Vec3& hand, float swivel) const;
  void turnHand(Posture& posture, const Eigen::Quaternionf& chest, const Moment& now) const;

  const Actor& actor_;
  Side side_;
  float sign_;
  std::string track_;
  int collarbone_;  // or -1, like `wrist_`
  int shoulder_;
  int elbow_;
  int wrist_;
  Vec3 upper_;  // in the neutral pose, like the next two
  Vec3 lower_;
  Vec3 pointer_ = Vec3::UnitZ();  // along what the hand holds
  float girth_ = 0;               // the forearm's radius
  float hang_ = 0;                // degrees that a hanging arm needs beyond a slim one's
  std::vector<Lump> lumps_;
};

}  // namespace marrow
