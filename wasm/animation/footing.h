#pragma once

#include "anatomy/role_names.h"
#include "animation/actor.h"

// Foot planting: leg IK, floor clearance and the removal of foot sliding.
namespace marrow {

// The IK target of one foot.
struct Foothold {
  Vec3 ankle = Vec3::Zero();  // its height is a first guess, which `clearance` corrects
  Eigen::Quaternionf foot = Eigen::Quaternionf::Identity();
  Eigen::Quaternionf toe = Eigen::Quaternionf::Identity();
  float clearance = 0;  // of the sole's lowest point
  float reach = 0;      // from the hip, beyond which the body must come down
};

// One frame of a motion, in place.
struct Keyframe {
  Posture posture;
  std::vector<Foothold> feet;  // one per leg, or none to leave the legs as they are
  Vec3 travel = Vec3::Zero();  // what root motion adds
  float turn = 0;  // degrees to the left that the posture has turned, which only root motion keeps
};

struct PoseSequence {
  std::vector<float> times;
  std::vector<Keyframe> keyframes;
  bool loops = false;
  bool settles = false;  // whether loose parts must be at rest by the end
};

struct MotionOptions {
  bool rootMotion = false;
  float armSpacing = 0;  // degrees further from the body
  float speed = 1;
  bool mirror = false;  // of another skeleton's clip
  RoleNames clipMap;    // corrects how another skeleton's clip is read
};

// A foot over `spot`, where its ankle would be if it lay flat, tipped on its heel or its ball by
// `heelRise` degrees and lifted clear. Its toes stay flat unless `slack`, from 0 to 1, lets them follow.
Foothold footOver(const Leg& leg, const Vec3& spot, float heelRise = 0, float clearance = 0, float slack = 0);

// What a body turns about: the middle of its legs, or of its joints.
Vec3 pivotOf(const Actor& actor);
void turnBody(const Actor& actor, Posture& posture, float degrees);

// Folds or straightens a leg from its present shape, and swings it, so that its ankle comes nearest to
// `target`.
void reachWithLeg(Posture& posture, const Leg& leg, const Vec3& target);

// Lowers the body, smoothly, until every foot can reach its foothold.
void crouchToReach(const Actor& actor, PoseSequence& sequence);

// Draws in a lifted foot as it nears the end of its reach, where the knee would snap straight.
void softenSwings(const Actor& actor, Keyframe& keyframe);

void plantFeet(const Actor& actor, Keyframe& keyframe);

// How far the lowest part of a sole has moved over the floor by each keyframe.
std::vector<Vec3> slipsOf(const Actor& actor, const Leg& leg, std::span<const Keyframe> keyframes);

// Returns the offsets that cancel a foot's drift through each run of planted frames, and fade between runs.
std::vector<Vec3> holdStill(std::span<const Vec3> drifts, const std::vector<bool>& planted,
                            const PoseSequence& sequence);

// Moves the footholds so that the part of each sole that touches the floor stays put: a round one rolls.
void stopSlipping(const Actor& actor, PoseSequence& sequence);

// Bends tails, wings and the like up, until they are above `floor`.
void liftLooseParts(const Actor& actor, Posture& posture, float floor = 0);

// The same for the chains of a skirt, which hang from the legs.
void liftCloth(const Actor& actor, Posture& posture);

// Raises the body, smoothly, until none of these joints' vertices is under the floor.
void clearFloor(const Actor& actor, PoseSequence& sequence, std::span<const int> joints);

// With its ground speed and its feet's contacts.
Clip toClip(const Actor& actor, PoseSequence sequence, std::string name, const MotionOptions& options);

}  // namespace marrow
