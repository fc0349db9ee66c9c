#pragma once

#include <cstdint>

#include "anatomy/parts.h"
#include "anatomy/skeleton.h"

// What a skeleton's joints are for: what IK, gaits and mirroring need to know.
namespace marrow {

struct LimbChain {
  LimbKind kind = LimbKind::Other;
  Side side = Side::Centre;
  int twin = -1;            // among the limbs
  int carrier = -1;         // the limb that it forks from; -1 on the trunk or the head
  std::vector<int> joints;  // outward, with any tip. Each is above the next, though not always its parent
  int upper = 0;            // the index in `joints` of the first long bone, past a collarbone
  int end = 0;              // the index of the ankle or the wrist; on other kinds, the last
  // By index in `joints`: the axis about which a positive rotation bends a knee or an elbow more. Model
  // space, bind pose. Zero at a joint that is no hinge.
  std::vector<Vec3> hinges;
  bool swings = false;  // whether it hangs loose, as hair, cloth and a tail do

  // Whether it is a leg or an arm with a knee or an elbow.
  [[nodiscard]] bool isJointed() const { return kind <= LimbKind::Arm && end > upper + 1; }
};

// Each list runs away from the hips.
struct Trunk {
  int hips = 0;
  std::vector<int> spine;
  std::vector<int> rear;  // behind the hips, as far as the last legs
  std::vector<int> neck;
  int head = -1;
  int jaw = -1;
};

struct BodyParts {
  bool humanoid = false;  // whether the names give it two arms and two legs
  Trunk trunk;
  std::vector<LimbChain> limbs;  // by kind, then from front to back, the left before its twin
  std::vector<int> twins;        // by joint: the same one on the other side, or itself
};

// By names where they are informative, and otherwise by shape. The body frame's columns are the body's left,
// up and front.
BodyParts findBodyParts(const Skeleton& skeleton, const Eigen::Matrix3f& bodyFrame);

}  // namespace marrow
